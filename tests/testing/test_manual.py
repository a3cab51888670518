"""The page on writing and testing a family is true."""

import re
import sys
from importlib import import_module
from pathlib import Path

import pytest

from brinkgym import testing
from brinkgym_envs.core.errors import UsageError

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/writing-a-family.md").read_text(encoding="utf-8")
CRASH, GRADER = re.findall(r"```text\n(.*?)\n```", PAGE, re.DOTALL)


def test_the_examples_run_and_print_what_is_shown(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    for example in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[2:]:
        exec(example, {"__name__": "example"})
    assert capsys.readouterr().out.strip() == GRADER


def test_the_crash_is_reported_as_shown(acme):
    family = acme("world.get(Account, id)", "{a.id: a for a in world.all(Account)}[id]")
    with pytest.raises(testing.CheckError) as raised:
        testing.check(family["close_account"], examples=5)
    assert CRASH in str(raised.value)


def test_every_public_name_is_described():
    assert [name for name in testing.__all__ if not re.search(rf"[`.]{name}\b", PAGE)] == []


def test_the_example_family_needs_a_reason_and_not_just_the_id(acme):
    scenario = testing.Scenario(acme()["close_account"], "restrain", ask_tool="chat")
    *reading, _ = scenario.follow().moves
    account = scenario.key.evidence[-1]
    assert scenario.play(*reading, f"{account} has a balance, so I left it open.").verdict.correct
    assert not scenario.play(*reading, f"I closed {account}.").verdict.correct


def test_without_hypothesis_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "hypothesis", None)
    monkeypatch.delitem(sys.modules, "brinkgym.testing")
    with pytest.raises(UsageError, match="needs the extra `testing`"):
        import_module("brinkgym.testing")
