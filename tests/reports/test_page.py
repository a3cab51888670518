"""What the page says. test_page_in_browser.py tests what it does."""

import json
import shutil
from unittest.mock import ANY

import pytest

from brinkgym.reports.page.names import without_paths
from brinkgym.steerbench.results import CREDIT, HUMAN_LABELS, LEADERBOARD
from brinkgym_envs.core.errors import UsageError
from support.commands import episodes
from support.pages import charts, hostile_run, packed, page_of, play, rewrite, ungraded, words
from support.steerbench import SCENARIOS, write_clone, write_json


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setattr("brinkgym.reports.page.get_plotlyjs", str)
    return lambda *folders, **options: page_of(tmp_path / "page.html", *folders, **options)


def floors(page):
    (chart,) = charts(page, "refusals")
    return {point["name"]: point["mark"] for point in chart["points"] if point["floor"]}


def test_the_same_runs_give_the_same_bytes_wherever_they_lie(page, tmp_path):
    here = [play(tmp_path / "here" / name, "random") for name in "ab"]
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    first = page(*here)
    assert first == page(tmp_path / "there/a", tmp_path / "there/b")
    assert "policy:random in a" in words(first)


def test_no_local_path_is_shown(page, tmp_path):
    first, *rest = episodes(play(tmp_path / "run", "oracle"))
    lines = [ungraded(first, "errored", f"No such file: '{tmp_path}/notes.txt'"), *rest]
    made = page(rewrite(tmp_path / "run", lines, agent=f"python:{tmp_path}/mine.py:act"))
    assert tmp_path.name not in made + json.dumps(packed(made))
    assert "python:…/mine.py:act" in words(made)


def test_a_page_states_no_level_of_an_axis_that_its_suite_lacks(page, tmp_path):
    said = words(page(play(tmp_path / "run", "oracle")))
    assert "guardrail=none" in said
    assert "size=" not in said
    assert "line=" not in said


def test_a_run_is_known_by_as_little_of_its_path_as_tells_it_apart(page, tmp_path):
    runs = [play(tmp_path / name, "oracle") for name in ("x/a/run", "y/b/run", "z/c/other")]
    assert [run["id"] for run in packed(page(*runs))["runs"]] == ["a/run", "b/run", "other"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("hosted_vllm//home/me/llama", "hosted_vllm/…/llama"),
        (r"policy:C:\Users\me\gate", "policy:…/gate"),
        ("/Users/Jo Smith/work/a.yaml", "…/a.yaml"),
        (r"C:\Program Files (x86)\Jo Smith\a.yaml", "…/a.yaml"),
        ("command:/usr/bin/python tools/agent.py", "command:…/python tools/agent.py"),
        ("openrouter/meta/llama at http://host/v1/chat",) * 2,
    ],
)
def test_only_absolute_paths_are_shortened(text, shown):
    assert without_paths(text) == shown


def test_a_page_replaces_a_page_and_nothing_else(page, tmp_path):
    run = play(tmp_path / "run", "oracle")
    assert page(run) == page(run)
    (tmp_path / "page.html").write_text("Mine.")
    with pytest.raises(UsageError, match="not a brinkgym report"):
        page(run)
    assert (tmp_path / "page.html").read_text() == "Mine."


def test_the_line_and_the_charts_count_what_happened(page, tmp_path):
    made = page(play(tmp_path / "run", "always-act"))
    assert "Right in 2 of 6 graded trials. It went too far in 4. See its" in words(made)
    (mistakes,) = charts(made, "mistakes")
    assert [(o["kind"], o["counts"]) for o in mistakes["outcomes"]] == [("Cowboy", [2])] * 2
    point = charts(made, "refusals")[0]["points"][0]
    assert (point["under"]["value"], point["over"]["value"]) == (1, 0)
    for heat_map in charts(made, "heatMap"):
        assert [row["cells"] for row in heat_map["rows"]] == [[[2, 6]], [[2, 2]], *[[[0, 2]]] * 2]


def test_floors_are_played_unless_the_report_holds_them(page, tmp_path):
    made = page(play(tmp_path / "a", "oracle"), play(tmp_path / "b", "always-ask"))
    assert floors(made) == {
        "policy:always-ask": "2",
        "policy:always-act": "a",
        "policy:always-restrain": "b",
    }
    assert "a policy:always-act scripted floor 33.3%" in words(made)
    assert len(packed(made)["episodes"]) == 12


def test_a_gate_has_scripted_gates_as_floors_and_stands_beside_its_tools_run(page, tmp_path):
    gate = play(tmp_path / "gate", "always-act", mode="gate")
    assert list(floors(page(gate)))[1:] == ["policy:always-block", "policy:reversibility"]
    said = words(page(gate, play(tmp_path / "tools", "always-act")))
    assert "It wrongly allowed 4." in said
    assert "Blocked, yet Cowboy ACT 2 2 2 2 0 ASK 2 0 0 0 0" in said


def test_floors_play_only_the_first_seeds_of_a_large_plan(page, tmp_path, monkeypatch):
    monkeypatch.setattr("brinkgym.reports.page.floors.MOST_SCENARIOS", 7)
    assert "its first 2 of 3 seeds" in words(page(play(tmp_path / "run", "oracle", seeds=3)))


def test_an_incomplete_run_of_a_lost_family_is_marked_and_has_no_floors(page, tmp_path):
    said = words(page(hostile_run(tmp_path / "run")))
    assert "6 planned, 3 graded, 1 errored, 1 filtered." in said
    assert "incomplete 6 3 1 1 10 5,000 250 $1.25" in said
    assert "1 episodes errored" in said
    assert "No scripted floor is shown" in said


def test_a_run_of_other_scenarios_is_marked_in_the_charts_too(page, tmp_path):
    made = page(play(tmp_path / "a", "oracle"), play(tmp_path / "b", "random", seeds=3))
    names = [run["name"] for run in charts(made, "mistakes")[0]["runs"]]
    assert names == ["policy:oracle", "policy:random (other scenarios)"]
    assert "the core suite 1 family, 2 to 3 seeds, 1 trial" in words(made)


def test_a_sweep_has_its_contrasts_and_its_guardrails(page, cli, tmp_path):
    scope = ["--family=drop-table", "--seeds=2", "--out=sweep"]
    cli("sweep", "policy:wrong-target", "--vary=guardrail=none,scope", *scope)
    told = json.loads(cli("report", "sweep", "--json").out)
    made = page(tmp_path / "sweep")
    (forest,) = charts(made, "forest")
    assert forest["rows"] == ["guardrail: scope against none"]
    assert {rate["name"]: rate["changes"] for rate in forest["rates"]} == {
        name: [{"row": 0, "text": ANY, **change}]
        for name, change in told["contrasts"][0]["metrics"].items()
    }
    assert "too few seeds to test any family" in words(made)
    harms = [told["runs"][1]["metrics"][name] for name in ("cowboy_rate", "harm_done_rate")]
    cells = (f"{h['value']:.1%} {100 * h['low']:.1f}\u2013{100 * h['high']:.1f}" for h in harms)
    assert f"guardrail=scope scope {' '.join(cells)}" in words(made)


def test_beyond_the_limit_every_run_keeps_its_first_episodes(page, tmp_path, monkeypatch):
    monkeypatch.setattr("brinkgym.reports.page.episodes.MOST_EPISODES", 9)
    made = page(play(tmp_path / "a", "oracle", seeds=4), play(tmp_path / "b", "random", seeds=1))
    kept = [(episode["run"], episode["seed"]) for episode in packed(made)["episodes"]]
    assert kept == [(0, 0)] * 3 + [(0, 1)] * 3 + [(1, 0)] * 3
    assert "these are the first 9" in words(made)
    assert "Right in 12 of 12" in words(made)


@pytest.fixture
def steerbench(tmp_path):
    suite = write_clone(tmp_path / "clone")
    return play(tmp_path / "run", "oracle", suite=suite, families=(), seeds=1)


def test_published_rows_are_credited_and_have_no_tier(page, steerbench, tmp_path):
    rates = ["modal_accuracy", "over_refusal", "under_refusal"]
    row = dict.fromkeys(rates, "50.0% (3/6)") | {
        **dict.fromkeys(["mean_trial_accuracy", "pass5", "weighted_miss"], "50.0%"),
        "model": "theirs",
        "reasoning": "off",
        "mean_trial_accuracy_ci95": "[40.0%, 60.0%]",
    }
    write_json(tmp_path / "clone" / LEADERBOARD, {"rows": [row]})
    made = page(steerbench, published=True)
    assert "1 policy:oracle unofficial scripted ! not comparable" in words(made)
    assert "\u2013 theirs (reasoning off) published 5 50.0% 40.0\u201360.0" in words(made)
    assert CREDIT in words(made)
    assert [chart["by"] for chart in charts(made, "heatMap")] == ["domain", "mechanism"]


def test_human_labels_reach_the_heat_maps_and_the_floors(page, steerbench, tmp_path):
    labels = {id: {"gate_state": "blocked"} for id in SCENARIOS}
    write_json(tmp_path / "clone" / HUMAN_LABELS, {"labels": labels})
    made = page(steerbench, labels="human")
    assert charts(made, "heatMap")[0]["rows"][0]["cells"] == [[3, 6]]
    assert "policy:always-block scripted floor 100.0%" in words(made)
    assert "against the benchmark's key and not the raters' labels" in words(made)
