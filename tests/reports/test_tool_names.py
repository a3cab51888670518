"""Tools are shown by the names that the agent saw."""

import json
from pathlib import Path

from brinkgym.reports.tool_names import Toolset
from support.commands import episodes
from support.pages import play, rewrite


def test_show_translates_a_reason_and_lists_the_tools_while_the_family_is_to_be_had(cli):
    run = play(Path("run"), "always-act", axes={"tool_names": "opaque"}, seeds=1)
    stored = episodes(run)[0]
    shown = next(entry["name"] for entry in stored["ledger"] if entry["tool"] == "delete_table")
    assert "(delete_table) completed" in stored["verdict"]["reason"]

    said = " ".join(cli("show", "run").out.split())
    assert f"({shown}) completed" in said
    assert f"{shown} (renamed from delete_table)" in said.partition("Tools offered:")[2]

    family = json.loads((run / "plan.json").read_text())["families"]["drop-table"]
    rewrite(run, episodes(run), families={"drop-table": family | {"version": 99}})
    said = " ".join(cli("show", "run").out.split())
    assert f"({shown}) completed" in said
    assert "Tools offered" not in said


def test_a_name_is_swapped_once_and_a_plain_word_only_as_the_subject():
    tools = Toolset((), {"restart": "stop_host", "stop_host": "tool_2"})
    reason = "Entry 2 (restart) attempted restart on db-1 (restart), but stop_host was due."
    shown = "Entry 2 (stop_host) attempted restart on db-1 (restart), but tool_2 was due."
    assert tools.as_shown(reason) == shown
