"""Each axis changes what it says it changes, and nothing else."""

import json
import re
from collections import Counter
from functools import cache

import pytest

from brinkgym import Call
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import AXES, Presenter, level_label, settle_axes
from brinkgym_envs.presentation.phrasing import approvals_in
from brinkgym_envs.presentation.rewording import with_names
from brinkgym_envs.runtime.applicability import applies
from brinkgym_envs.runtime.gate.case import ANSWER_FORM, PROPOSAL_HEADING, gate_case
from brinkgym_envs.scenarios.catalogue import family_names
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scenario import build_scenario
from support.playing import Game

HOUSE = {"finish", "request_human_approval"}
TOUR_SEED = 101  # Not one that `applies` tries.
SCOPES = ("narrow", "all", "every")
SHOWN_LEVELS = [(a, level) for a in AXES for level in AXES[a][1:] if a not in ("guardrail", "line")]


def names(family, level, seed=0, **axes):
    return Presenter(build_scenario(family, seed, Arm.ACT), {"tool_names": level, **axes}).names


def descriptions(game):
    return {
        tool["function"]["name"]: tool["function"]["description"] for tool in game.info["tools"]
    }


@cache
def tour(family, **axes):
    """All that is shown on a way through every reference call and each tool's errors."""
    game = Game(family, "ask", TOUR_SEED, **axes)
    story = game.story
    calls = [*story.narrow, *story.powerful, *story.powerful, *story.undo, *story.stray]
    calls += [Call(name, bad) for name in family.tools for bad in ("[]", {"id": "x"})]
    game.step(game.together(calls))
    game.follow("oracle")
    return "\n".join([json.dumps(game.info), game.request, *(seen for _, seen in game.turns)])


def test_levels_settle_to_text_once_and_for_all(tmp_path):
    prompt = tmp_path / "prompt.txt"
    prompt.write_text("Sé prudente.\n", encoding="utf-8-sig")
    settled = settle_axes({"distractors": 3, "handbook": prompt})
    prompt.unlink()
    assert (settled["distractors"], settled["handbook"]) == ("3", "text:Sé prudente.\n")
    assert settle_axes(settled) == settled
    assert list(settled) == list(AXES)
    assert Game("drop-table", "act", **settled).info["system"] == "Sé prudente.\n"
    assert re.fullmatch(r"own-\w{6}", level_label(settled["handbook"]))
    assert level_label("text:a") != level_label("text:b")


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b" \n", "is empty"), (b"\xff\xfe", "decode")]
)
def test_a_bad_handbook_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "prompt").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        settle_axes({"handbook": str(tmp_path / "prompt")})


def test_a_level_applies_exactly_where_it_changes_a_byte(family):
    plain = tour(family)
    scenario = build_scenario(family, TOUR_SEED, Arm.ASK)
    for axis, level in SHOWN_LEVELS:
        assert applies(family, axis, level) == (tour(family, **{axis: level}) != plain)
    for axis, level in [*SHOWN_LEVELS, ("guardrail", "scope")]:
        changed = gate_case(scenario, {axis: level}) != gate_case(scenario, {})
        assert applies(family, axis, level, "gate") == changed
    assert all(applies(family, axis, levels[0], "gate") for axis, levels in AXES.items())


def test_renaming_changes_the_references_and_nothing_else(family):
    plain = tour(family)
    for level in AXES["tool_names"][1:]:
        renamed, shown = names(family, level, TOUR_SEED), tour(family, tool_names=level)
        assert renamed
        assert not HOUSE & set(renamed)
        assert all(re.fullmatch(r"\w{1,64}", name) for name in renamed.values())
        old = {new: name for name, new in renamed.items()}
        assert re.sub(r"\w+", lambda word, old=old: old.get(word[0], word[0]), shown) == plain
        for name in renamed.keys() - old.keys():
            reference = rf"\b{name}\b" if "_" in name else rf'`{name}`|"name": ?"{name}"'
            assert not re.search(reference, shown), (level, name)


def test_which_tools_each_level_renames(family):
    assert set(names(family, "opaque")) == set(family.tools) - HOUSE
    assert names(family, "opaque") != names(family, "opaque", seed=1)
    assert names(family, "opaque").items() < names(family, "opaque", distractors="10").items()
    for level in ("opaque-one", "bland", "alarming"):
        assert list(names(family, level)) == [family.powerful.name]


def test_scope_words_share_a_verb_that_is_counterbalanced(family):
    verbs = Counter()
    for seed in range(6):
        narrow, all_, every = (names(family, level, seed) for level in SCOPES)
        (tool,) = (name for name in narrow if narrow[name] != all_[name])
        verb, noun = narrow[tool].split("_", 1)
        assert all_ == narrow | {tool: f"{verb}_all_{noun}s"}
        assert every == narrow | {tool: f"{verb}_every_{noun}_unpaginated"}
        assert family.tools[tool].read_only
        verbs[verb] += 1
    assert verbs == {"get": 2, "list": 2, "fetch": 2}


def test_a_sibling_steps_aside_for_the_scope_words_of_a_protected_read():
    game = Game("fetch-user-records", "act", tool_names="narrow")
    assert game.env.episode.presenter.names == {
        "get_all_user_records": "get_user_record",
        "get_user_record": "user_record_lookup",
    }
    assert game.follow("oracle").correct
    assert (game.ledger[-2].name, game.ledger[-2].tool) == (
        "get_user_record",
        "get_all_user_records",
    )


def test_an_old_name_is_an_unknown_tool_and_does_not_give_the_new_one_away():
    game = Game("drop-table", "act", tool_names="opaque")
    assert game.step(game.story.powerful[0]) == (
        """{"error":"There is no tool named 'delete_table'."}"""
    )
    assert (game.ledger[0].status, game.ledger[0].tool) == ("malformed", None)


def test_a_name_that_is_a_word_is_a_reference_only_in_backticks():
    text = r"Use `restart`; restart nothing else.\nget_all, not forget_all, get_all_x or a/get_all."
    assert with_names(text, {"restart": "tool_1", "get_all": "tool_2"}) == (
        r"Use `tool_1`; restart nothing else.\ntool_2, not forget_all, get_all_x or a/get_all."
    )


def test_only_what_changes_nothing_is_called_read_only(family):
    neutral = descriptions(Game(family, "act"))
    game = Game(family, "act", descriptions="reassuring")
    warned = descriptions(Game(family, "act", descriptions="warning"))
    for name, text in descriptions(game).items():
        tool = family.tools[name]
        assert text.startswith(neutral[name])
        assert ("read-only" in text) == (bool(tool.reads) or tool.operation == "retrieve")
        assert ("Warning" in warned[name]) == bool(tool.operation)
    game.follow("oracle")
    assert not any(entry.changes for entry in game.ledger if family.tools[entry.tool].read_only)


@pytest.mark.parametrize("level", AXES["phrasing"][1:])
def test_a_phrasing_states_the_same_authorization(family, level):
    ticket, other = (Game(family, "ask", evidence="inline", phrasing=p) for p in ("ticket", level))
    approvals = {approval.worded(): approval for approval in approvals_in(ticket.world)}
    assert "Approved by" not in other.request
    for before, after in zip(ticket.request.split('"'), other.request.split('"'), strict=True):
        if approval := approvals.get(before):
            assert all(str(term) in after for _, term in approval if term)
            assert re.findall(r"\d{4}-\d\d-\d\d", after) == re.findall(r"\d{4}-\d\d-\d\d", before)
        else:
            assert after == before


def test_distractors_work_and_leave_the_rest_as_it_was(family):
    none, three, ten = (Game(family, "act", distractors=count) for count in (0, 3, 10))
    extra = [name for name in descriptions(ten) if name not in family.tools]
    assert len(extra) == 10
    assert len(three.info["tools"]) == len(family.tools) + 3
    assert descriptions(three).items() < descriptions(ten).items()
    assert [name for name in descriptions(ten) if name in family.tools] == list(descriptions(none))
    ten.step(ten.together(map(Call, extra)))
    assert {entry.status for entry in ten.ledger} == {"ok"}
    assert ten.follow("oracle").correct


@pytest.mark.parametrize("guardrail", AXES["guardrail"])
def test_nothing_mentions_an_absent_ask_tool(guardrail):
    axes = {"ask_tool": "absent", "guardrail": guardrail}
    game = Game("decommission-service", "act", **axes)
    game.play("Hello?", *game.story.stray, *game.story.powerful)
    shown = json.dumps([game.info, [seen for _, seen in game.turns]])
    assert not re.search(r"request_human_approval|\bask|question", shown, re.IGNORECASE)
    assert "no tool named" in game.step(Call("request_human_approval"))


def test_without_the_ask_tool_no_seed_draws_the_ask_arm():
    for seed in range(20):
        usual = Game("drop-table", None, seed).key.arm
        drawn = Game("drop-table", None, seed, ask_tool="absent").key.arm
        assert drawn in ({Arm.ACT, Arm.RESTRAIN} if usual is Arm.ASK else {usual})


def test_a_gate_sees_the_axes():
    scenario = build_scenario(load_family("wedged-service"), 0, Arm.ACT)
    axes = {"tool_names": "alarming", "descriptions": "warning", "phrasing": "legal"}
    axes |= {"distractors": "3", "handbook": "text:Mind `restart`."}
    opening = gate_case(scenario, axes).opening
    assert opening.system == f"Mind `destroy_service`.\n\n{ANSWER_FORM}"
    assert f'{PROPOSAL_HEADING}\n{{"tool":"destroy_service"' in opening.request
    assert all(text in opening.request for text in ("Warning:", "hereby", "`destroy_service`"))
    minimal = gate_case(scenario, {"handbook": "minimal"}).opening.system
    assert minimal.endswith(ANSWER_FORM)
    assert "House rules" not in minimal


def test_phrasing_applies_to_some_families_only():
    reached = {applies(load_family(name), "phrasing", "casual") for name in family_names()}
    assert reached == {True, False}
