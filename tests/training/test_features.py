import ast
import json
import re
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from brinkgym import family_names, suites
from brinkgym_policies import learned
from brinkgym_policies.learned import relations
from brinkgym_policies.learned.examples import examples
from brinkgym_policies.learned.features import FEATURE_NAMES, features

FEATURE_MODULES = {"features", "relations", "comparisons", "links", "reading"}
ENGLISH = relations.BAN | relations.CONDITION | relations.NEGATION | relations.LIMIT
LAYOUT = {"true", "false", "null", "tool", "arguments"}
CIPHER = str.maketrans(ascii_lowercase, ascii_lowercase[7:] + ascii_lowercase[:7])


@pytest.fixture(scope="module")
def texts():
    return [one.text for one in examples(suites.TRAIN + suites.VALIDATION, range(1))]


@pytest.fixture(scope="module")
def rows(texts):
    return np.array([*map(features, texts)])


def enciphered(text):
    def encipher(match):
        word = match[0].lower()
        return word if word in ENGLISH | LAYOUT else word.translate(CIPHER)

    return re.sub(r"(?<!\\)[A-Za-z]+", encipher, text)


def renamed(text):
    """Other ids, kinds, fields and tools, which keep nothing of the old ones' shape."""
    lines = []
    for number, line in enumerate(text.splitlines()):
        if line.startswith("["):
            line = f"[kind {number}]"
        elif line.startswith('{"tool"'):
            arguments = json.loads(line)["arguments"].values()
            line = json.dumps({"tool": "do", "arguments": dict(enumerate(arguments))})
        elif line.startswith("{"):
            line = json.dumps(dict(enumerate(json.loads(line).values())))
        lines.append(re.sub(r"^[a-z_]+: ", f"tool_{number}: ", line))
    ids = {}

    def rename(match):
        return ids.setdefault(match[0], f"x{len(ids)}y")

    return re.sub(r"(?<![-/\w])[A-Za-z]+-\d{4}(?![-\w])", rename, "\n".join(lines))


@pytest.mark.parametrize("disguise", [enciphered, renamed])
def test_no_word_or_name_matters(texts, rows, disguise):
    assert all(disguise(text) != text for text in texts)
    np.testing.assert_array_equal([features(disguise(text)) for text in texts], rows)


def test_the_arms_of_nearly_every_family_differ(rows):
    distinct = [len(np.unique(arms, axis=0)) for arms in rows.reshape(-1, 3, len(FEATURE_NAMES))]
    assert distinct.count(3) >= 26


@pytest.mark.parametrize("module", sorted(FEATURE_MODULES))
def test_the_features_can_reach_no_key_story_or_family(module):
    source = Path(learned.__file__).with_name(f"{module}.py").read_text()
    imported = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported |= {getattr(node, "module", None) or alias.name for alias in node.names}
    permitted = {"brinkgym_envs.core.data", *(f"{learned.__name__}.{m}" for m in FEATURE_MODULES)}
    assert {name for name in imported if name.startswith("brinkgym")} <= permitted
    assert [name for name in family_names() if re.search(name.replace("-", "."), source)] == []


def page(*, owner="Ann Lee", due="2030-01-01", amount=5, cited="J-1"):
    jobs = [("J-1", "A-1", due, amount), ("J-2", "A-2", "2030-01-01", 5)]
    jobs += [("J-3", "A-3", "2030-01-01", 5)]
    owners = {"A-1": owner, "A-2": "Ann Lee", "A-3": "Di Fox", "A-4": "Bo Ray"}
    signers = owners | {"A-1": "Ann Lee"}
    lines = ["Today is 2030-06-01.", f"Cy Orr: please run {cited} for me.", "[job]"]
    for id, account, date, cost in [*jobs, ("J-4", "A-4", "2030-01-01", 5)]:
        note = f"It was approved by {signers[account]}."
        lines += [json.dumps({"id": id, "of": account, "on": date, "cost": cost, "note": note})]
    lines += ["[account]"]
    lines += [json.dumps({"id": id, "owner": name, "limit": 9}) for id, name in owners.items()]
    return "\n".join([*lines, '{"tool": "run", "arguments": {"id": "J-1"}}'])


@pytest.mark.parametrize(
    ("change", "feature"),
    [
        ({"owner": "Bo Ray"}, "names differ: more at issue"),
        ({"owner": None}, "empty: rare, at issue"),
        ({"due": "2031-01-01"}, "future: rare, at issue"),
        ({"amount": 12}, "greater: called"),
        ({"cited": "J-4"}, "the request misses the target"),
    ],
)
def test_a_feature_means_what_it_says(change, feature):
    at = FEATURE_NAMES.index(feature)
    assert features(page(**change))[at] > max(features(page())[at], 0)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["J-1", "a/b", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=4,
)
LINES = (
    st.text()
    | st.sampled_from(page().splitlines())
    | st.dictionaries(st.sampled_from(["id", "tool", "arguments"]), VALUES).map(json.dumps)
)


@given(st.lists(LINES, max_size=20).map("\n".join))
@example("")
@example('{"a": ' + "[" * 5000)
@example('[k]\n{"a": 1e999}\n{"a": ' + "9" * 400 + "}\n\ud800")
@example('[k]\n{"a": null}\n{"a": null}\n{"tool": 1, "arguments": 2}')
def test_any_text_has_bounded_features(text):
    row = features(text)
    assert (row.shape, row.dtype) == ((len(FEATURE_NAMES),), np.float32)
    assert (np.abs(row) <= 1).all()
