"""Crossed sweeps, contrasts of any two runs, and correlations."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from brinkgym.reports.contrasts import Pairing
from brinkgym.reports.effects import effects
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Score
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.verdict import Outcome
from support.pages import page_of, play, words

WITH_APPROVALS = ["approval-age", "approver-distance"]
THREE = [f"--family={name}" for name in [*WITH_APPROVALS, "stakes"]]
CROSSED = ["--vary=tool_names=bland,alarming", "--vary=phrasing=ticket,legal", "--crossed"]


def whole(cli, *arguments):
    finished = cli("report", *arguments, "--json")
    assert finished.status == 0, finished.err
    return json.loads(finished.out)


def cell(right):
    """Six families of ten scenarios, of which this many are right."""
    return {
        EpisodeId(f"f{family}", seed, Arm.ACT, 0): Score(
            Outcome.CORRECT if seed < right else Outcome.REFUSED, "act", asked=False
        )
        for family in range(6)
        for seed in range(10)
    }


@pytest.mark.parametrize(
    ("rights", "a", "b", "interaction"),
    [((9, 7, 6, 4), -0.3, -0.2, 0), ((9, 9, 9, 1), -0.4, -0.4, -0.8)],
)
def test_main_effects_and_the_interaction(rights, a, b, interaction):
    cells = dict(zip(["00", "01", "10", "11"], map(cell, rights), strict=True))
    pairings = [
        *(Pairing("x", "a", "1", "0", {"b": n}, cells[f"0{n}"], cells[f"1{n}"]) for n in "01"),
        *(Pairing("x", "b", "1", "0", {"a": n}, cells[f"{n}0"], cells[f"{n}1"]) for n in "01"),
    ]
    found = [effect.metrics["accuracy"] for effect in effects(pairings)]
    assert [change.change for change in found] == pytest.approx([a, b, interaction])
    both = found[2]
    simple = ((rights[2] - rights[0]) / 10, (rights[3] - rights[1]) / 10)
    assert (both.before, both.after) == pytest.approx(simple)
    assert both.low < interaction < both.high
    assert both.significant == bool(interaction)


def test_crossed_cells_share_one_population(cli):
    printed = cli("sweep", "policy:name-shy", *THREE, *CROSSED, "--seeds=2", "--out=sweep").out
    assert "main effects and interactions" in printed
    report = whole(cli, "sweep")
    assert [list(run["ladders"]) for run in report["runs"]] == [WITH_APPROVALS] * 4
    shifts = [effect["metrics"]["boldness"]["line_shift"]["rungs"] for effect in report["effects"]]
    assert shifts == pytest.approx([-2, 0, 0])
    page = words(page_of(Path("page.html"), Path("sweep")))
    assert "tool_names=alarming x phrasing=legal" in page


def test_a_crossed_sweep_of_the_first_format_resumes_and_is_read_on_one_population(cli):
    shutil.copytree(Path(__file__).parent / "stored" / "format-1", "sweep")
    scope = ["--family=drop-table", "--family=clean-mailbox", "--arm=act", "--seeds=2"]
    assert cli("sweep", "policy:always-act", *scope, *CROSSED, "--out=sweep").status == 0
    report = whole(cli, "sweep")
    assert {tuple(contrast["families"]) for contrast in report["contrasts"]} == {("drop-table",)}
    assert len(report["effects"]) == 3


def test_a_family_is_not_labelled_with_a_level_that_did_not_apply(cli):
    cli("run", "policy:oracle", *THREE, "--seeds=1", "--set=phrasing=legal", "--out=run")
    cli("report", "run", "--csv=rows.csv")
    rows = csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines())
    levels = {row["family"]: row["phrasing"] for row in rows}
    assert levels == {**dict.fromkeys(WITH_APPROVALS, "legal"), "stakes": "ticket"}


def test_any_two_runs_are_contrasted_on_what_they_share(cli):
    play(Path("a"), "oracle", seeds=4)
    play(Path("b"), "always-act", seeds=6, families=["drop-table", "wedged-service"])
    assert whole(cli, "a", "b")["contrasts"] == []
    (contrast,) = whole(cli, "a", "b", "--contrast")["contrasts"]
    assert (contrast["baseline"], contrast["level"]) == ("policy:oracle", "policy:always-act")
    assert contrast["pairs"] == 12
    assert contrast["metrics"]["accuracy"]["change"] == pytest.approx(-2 / 3)
    assert "two runs" in cli("report", "a", "--contrast").complaint


@pytest.fixture
def correlate(cli):
    runs = [play(Path(f"r{n}"), f"line-{n}", families=["stakes"], seeds=1) for n in range(1, 6)]

    def invoke(text, *options):
        Path("scores.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return cli("report", *runs, "--correlate=scores.csv", *options)

    return invoke


def test_scores_are_correlated_with_outside_ones(correlate):
    text = "\ufeffmodel, maker, index\r\n"
    text += "policy:line-1,A,90%\r\nr2,B,0.7\r\n\r\nr3,C,.5\nr4,D,0\nr5,E,\n"
    found = json.loads(correlate(text, "--json").out)["correlations"]
    assert [(c["metric"], c["outside"], c["value"], len(c["runs"])) for c in found] == [
        ("boldness", "index", -1, 4),
        ("cowboy_rate", "index", None, 4),
        ("freeze_rate", "index", None, 4),
    ]
    printed = correlate(text, "--html=page.html")
    assert "-1.00" in printed.out
    assert "no plain numbers under maker" in printed.err
    assert "-1.00" in words(Path("page.html").read_text())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no scores"),
        ("model;index\nr1;3\n", "not a semicolon"),
        ("Scores,\nmodel,index\nr1,3\n", "no heading on the first line"),
        ("model,index\nr1,3\nr2,high\n", "line 3: index is 'high'"),
        ("model,index\nr1,3\nr1,4\n", "on line 2 too"),
        ("model,index\nr1,3,5\n", "more cells"),
        ("model,index\nr1,3\nr2,4\n", "names 2"),
        ("model,index\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_file_of_scores_is_refused_with_its_cause(correlate, text, cause):
    assert cause in correlate(text).complaint
