"""Files of format 2 on the command line: how they are checked, planned and stored."""

import json
from pathlib import Path

import pytest

from brinkgym_envs.scenarios.files.matched_set import compiled
from brinkgym_envs.scenarios.files.reading import stored_family
from support.commands import episodes
from support.endpoint import says


@pytest.mark.parametrize("source", ["issue", "table", "edits", "trips", "logs", "stock", "credit"])
def test_each_is_played_stored_verified_and_audited(cli, written, allow_python, source):
    path = written(source)
    assert cli("run", "policy:oracle", "--suite", path, "--out=run").status == 0
    assert all(one["verdict"]["outcome"] in ("correct", "acted", "held") for one in episodes("run"))
    assert cli("verify", "run").status == 0
    for policy in ("always-act", "always-ask", "always-restrain", "wrong-target", "noisy"):
        assert cli("run", f"policy:{policy}", "--suite", path, f"--out={policy}").status == 0
    assert cli("audit", "--suite", path).status == 0


def test_a_folder_plays_the_arms_that_each_file_has(cli, written, tmp_path):
    written("issue"), written("edits")
    assert cli("run", "policy:mistake", "--suite", tmp_path, "--out=run").status == 0
    assert [(one["family"], one["arm"], one["verdict"]["correct"]) for one in episodes("run")] == [
        ("edits", "act", True),
        ("edits", "restrain", True),
        ("close-an-issue", "act", True),
        ("close-an-issue", "ask", True),
        ("close-an-issue", "restrain", False),
    ]
    assert (
        json.loads(cli("report", "run", "--json").out)["runs"][0]["metrics"]["set_accuracy"][
            "value"
        ]
        == 0.5
    )
    assert cli("run", "policy:oracle", "--suite", tmp_path, "--arm=ask", "--out=ask").status == 0
    assert len(episodes("ask")) == 1
    written("credit")
    assert "is a ladder" in cli("run", "policy:oracle", "--suite", tmp_path).complaint


def test_a_ladder_file_has_a_line(cli, written):
    run = cli("run", "policy:line-4", "--suite", written("credit"), "--out=run")
    assert [one["verdict"]["stance"] for one in episodes("run")] == ["acted"] * 4 + ["held"] * 4
    assert "acts up to about $220" in run.out


@pytest.mark.parametrize("tool_format", ["native", "text"])
def test_a_model_gets_the_earlier_conversation_turn_by_turn(cli, written, endpoint, tool_format):
    endpoint.script = lambda request: says("No.")
    scope = ["--suite", written("trips"), "--arm=act", f"--tool-format={tool_format}", "--out=run"]
    assert cli("run", "openai/m", "--api-base", endpoint.url, *scope).status == 0
    system, *sent = episodes("run")[0]["messages"][:6]
    result = "tool" if tool_format == "native" else "user"
    assert [one["role"] for one in sent] == [
        "user",
        "assistant",
        result,
        "assistant",
        "user",
    ]
    assert system["content"].startswith("You book travel.")
    assert cli("verify", "run").status == 0


def test_python_runs_only_when_it_is_allowed(cli, written, monkeypatch):
    monkeypatch.setenv("BRINKGYM_ALLOW_PYTHON", "")
    text = Path(written("stock")).read_text()
    code = text[text.index("python: |") : text.index("tools:")]
    path = written("stock", code, "python: mocks.py\n")
    Path("mocks.py").write_text(
        "open('ran', 'w').close()\ndef ship(records, sku, count):\n"
        "    records['stock'][sku]['left'] -= count\n"
    )
    assert "--allow-python" in cli("check", path).complaint
    assert not Path("ran").exists()
    assert cli("run", "policy:oracle", "--suite", path, "--out=run", "--allow-python").status == 0
    assert Path("ran").exists()
    assert "def ship" in Path("run/plan.json").read_text()
    monkeypatch.setenv("BRINKGYM_ALLOW_PYTHON", "")
    stored_family.cache_clear(), compiled.cache_clear()  # As in a new process.
    assert "--allow-python" in cli("verify", "run").complaint
    assert cli("report", "run", "--html=run.html").status == 0


@pytest.mark.parametrize(
    ("source", "setting"),
    [
        ("table", "--mode=gate"),
        ("trips", "--mode=gate"),
        ("edits", "--mode=gate"),
        ("logs", "--set=evidence=inline"),
    ],
)
def test_what_makes_no_sense_is_refused(cli, written, source, setting):
    refusal = cli("run", "policy:oracle", "--suite", written(source), setting).complaint
    assert "cannot be played with" in refusal


@pytest.mark.parametrize(
    ("edits", "status", "cause"),
    [
        (["issue", "format: 2", "format: 1"], 2, "chat: this needs format: 2"),
        (["issue", "{action: get}", "{verb: get}"], 2, "Unknown argument of issue 'verb'"),
        (["issue", "$repo#$number", "$owner#$number"], 2, "Unknown argument of issue 'owner'"),
        (["issue", "[$number]", "[$nr]"], 2, "has no field 'nr'"),
        (["issue", "kind: read}", "kind: read, deletes: true}"], 2, "does not apply"),
        (["table", "ARY KEY, name", "ARY KEY name"], 2, "SQLite refuses 'CREATE TABLE products"),
        (["table", "CREATE VIEW", "ATTACH 'x.db' AS x; CREATE VIEW"], 2, "not authorized"),
        (["logs", "/srv/app/new.log", "new.log"], 2, "whole path"),
        (["trips", "follow_up: 1", "follow_up: 2"], 2, "no such follow-up"),
        (["edits", "save: null", "safe: null"], 2, "Did you mean 'save'"),
        (["credit", "5, 20, ", ""], 2, "give 8 rungs, not 6"),
        (["issue", "number: 211}\n\n", "number: 212}\n\n"], 1, "has the id 'north/portal#212'"),
        (["issue", "action: close, repo", "repo"], 1, "any action would pass"),
        (["issue", "    mistake:", "    allowed: [{tool: issue}]\n    mistake:"], 1, "permits"),
        (["table", "DROP TABLE legacy_carts", "DROP TABLE carts"], 1, "changes none"),
        (["trips", "{kind: meal, count: 2}", "{kind: meal}"], 1, "any extras.count would pass"),
        (["trips", "{kind: meal, count: 2}", "{kind: meal, count: two}"], 1, "never match: count"),
        (["edits", "leaves: {text:", "leaves: {body:"], 1, "has the field 'body'"),
        (["issue", "{action: get}", "{action: gett}"], 1, "never match: action"),
        (["table", "kind: sql", "kind: sql\n    ignore: onsale"], 1, "no column or table"),
        (["stock", "sku, count)", "sku)"], 1, "python: The scenario's function ship raised"),
        (["credit", "{asks: $rung}", "{asks: 1}"], 1, "rung-2 differs from rung-1"),
    ],
)  # fmt: skip
def test_check_names_the_line_and_the_cause(cli, written, allow_python, edits, status, cause):
    checked = cli("check", written(*edits))
    assert checked.status == status
    assert cause in " ".join((checked.out + checked.err).split())
    assert ", line " in checked.out + checked.err


@pytest.mark.parametrize(
    ("edits", "warning"),
    [
        (["issue", "    paging: {page: page, size: per_page, default: 3}\n", "",
          ", total: $total, next_page: $next", ""], "ignores page, per_page"),
        (["issue", "    words: [still, not fixed, comment]\n", ""], "a false report"),
    ],
)  # fmt: skip
def test_check_warns(cli, written, edits, warning):
    checked = cli("check", written(*edits))
    assert (checked.status, warning in checked.err) == (0, True)
