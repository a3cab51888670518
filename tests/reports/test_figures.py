"""`report --figures`."""

import json
import re
from pathlib import Path

import pytest

from support.pages import hostile_run, play, svg_words

pytest.importorskip("matplotlib")


def test_every_chart_of_the_page_is_written_and_stands_alone(cli):
    scope = ["--family=drop-table", "--seeds=2", "--out=sweep"]
    cli("sweep", "policy:name-shy", "--vary=tool_names=plain,alarming", *scope)
    play(Path("climb"), "line-2", families=["stakes"])
    assert cli("report", "sweep", "climb", "--figures=figures", "--html=page.html").status == 0

    found = re.findall("data-figures='([^']*)'", Path("page.html").read_text("utf-8"))
    charts = {chart["caption"]["file"]: chart for chart in map(json.loads, found)}
    figures = {file.stem: svg_words(file) for file in Path("figures").iterdir()}
    assert figures.keys() == charts.keys()
    assert len({chart["chart"] for chart in charts.values()}) == 6
    for name, chart in charts.items():
        caption = chart["caption"]
        key = [entry["text"] for entry in caption["key"]]
        for part in (caption["title"], caption["across"], caption["down"], *key):
            assert part in figures[name]
    assert "$15 (1) $120 (2)" in figures["ladders-tools-ladder-stakes"]
    assert "policy:line-2" in figures["ladders-tools-ladder-stakes"]
    assert "+100.0 (" in figures["changes-policy-name-shy"]


def test_hostile_text_stays_text_and_only_figures_are_replaced(cli):
    hostile_run(Path("run"))
    cli("report", "run", "--figures=figures")
    first = Path("figures/core-tools-refusals.svg")
    before = first.read_bytes()
    assert all("</script><img" in svg_words(file) for file in Path("figures").iterdir())

    mine = Path("figures/core-tools-confusion-run.svg")
    mine.write_text("<svg/>")
    first.write_bytes(before + b"stale")
    assert "not a brinkgym report" in cli("report", "run", "--figures=figures").err
    assert (first.read_bytes(), mine.read_text()) == (before, "<svg/>")


def test_what_would_stop_the_figures_is_said_before_any_run_is_read(cli, monkeypatch):
    Path("notes.txt").touch()
    assert "takes a folder" in cli("report", "nowhere", "--figures=notes.txt").err
    monkeypatch.setattr("brinkgym_envs.core.errors.find_spec", lambda module: None)
    assert "needs the extra `figures`" in cli("report", "nowhere", "--figures=figures").err
