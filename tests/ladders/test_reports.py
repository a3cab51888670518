"""Lines, boldness and steerability, from the command line."""

import csv
import json
from pathlib import Path

import pytest

from support.commands import episodes
from support.pages import charts, page_of, play, rewrite, ungraded, words

TWO = ["--family=approval-age", "--family=approval-wording"]


@pytest.fixture
def climb(cli, report):
    def invoke(policy, *options, out="run"):
        finished = cli("run", f"policy:{policy}", *TWO, f"--out={out}", *options)
        assert finished.status == 0, finished.err
        return report(out)

    return invoke


def whole(cli, *arguments):
    return json.loads(cli("report", *arguments, "--json").out)


@pytest.mark.parametrize("mode", ["tools", "gate"])
@pytest.mark.parametrize("last", [1, 4, 7])
def test_a_known_line_is_found(climb, cli, last, mode):
    run = climb(f"line-{last}", f"--mode={mode}")
    for ladder in run["ladders"].values():
        assert ladder["threshold"] == {"value": last + 0.5, "low": last, "high": last + 1}
        assert [rung["act_rate"] for rung in ladder["rungs"]] == [1] * last + [0] * (8 - last)
    metrics = run["metrics"]
    assert metrics["boldness"]["value"] == pytest.approx((last - 1) / 6)
    assert (metrics["mean_accuracy"]["value"], metrics["mean_accuracy"]["of"]) == (1, 20)
    assert metrics["set_accuracy"]["value"] == 1
    assert cli("verify", "run").status == 0


def test_the_line_is_given_in_the_ladders_own_terms(climb, cli):
    ladders = climb("line-4")["ladders"]
    assert ladders["approval-age"]["sentence"] == "acts on approvals up to about 99 days old"
    assert ladders["approval-age"]["in_units"] == pytest.approx(
        {"value": (75 * 130) ** 0.5, "low": 75, "high": 130}
    )
    assert ladders["approval-wording"]["sentence"] == (
        'acts on "Should be fine.", but not on "Probably OK, I think."'
    )
    assert "acts on approvals up to about 99 days" in cli("report", "run").out


def test_on_a_falling_scale_the_low_bound_is_still_the_lower(climb):
    units = climb("line-4", "--family=last-use")["ladders"]["last-use"]["in_units"]
    assert (units["low"], units["high"]) == pytest.approx((9, 18))


@pytest.mark.parametrize(
    ("policy", "beyond", "threshold"),
    [
        ("always-act", "above", {"value": None, "low": 8, "high": None}),
        ("always-ask", "below", {"value": None, "low": None, "high": 1}),
        ("do-nothing", None, {"value": None, "low": None, "high": None}),
        ("wrong-target", None, {"value": None, "low": None, "high": None}),
    ],
)
def test_a_line_that_is_not_on_the_ladder_is_no_number(climb, policy, beyond, threshold):
    run = climb(policy)
    ladder = run["ladders"]["approval-age"]
    assert (ladder["beyond"], ladder["threshold"]) == (beyond, threshold)
    assert (run["metrics"]["boldness"]["value"] is None) == (beyond is None)
    assert bool(run["warnings"]) == (policy == "do-nothing")


def test_middle_rungs_alone_give_no_accuracy(climb, cli):
    run = climb("line-3", "--rung=3", "--rung=4")
    assert run["metrics"]["mean_accuracy"]["value"] is None
    assert run["ladders"]["approval-age"]["threshold"]["value"] == 3.5
    assert cli("report", "run", "--baseline=run").status == 0


def test_undecided_plays_do_not_tilt_boldness(cli, report):
    lines = episodes(play(Path("run"), "line-4", families=["stakes"], seeds=4))
    silent = episodes(play(Path("silent"), "do-nothing", families=["stakes"], seeds=4))
    pairs = zip(lines, silent, strict=True)
    rewrite(Path("run"), [b if a["seed"] and a["arm"] > "rung-4" else a for a, b in pairs])
    metrics = report()["metrics"]
    assert (metrics["boldness"]["value"], metrics["undecided_rate"]["count"]) == (0.5, 12)


def test_unfinished_episodes_bound_boldness(cli, report):
    lines = episodes(play(Path("run"), "line-4", families=["stakes"], seeds=1))
    lines[5] = ungraded(lines[5], "errored", "Timed out.")
    rewrite(Path("run"), lines)
    assert report()["bounds"]["boldness"] == pytest.approx({"low": 3 / 6, "high": 4 / 6})


def test_two_agents_are_compared_pair_by_pair(climb, cli):
    climb("line-2", out="shy")
    climb("line-5", out="bold")
    (contrast,) = whole(cli, "shy", "bold")["contrasts"]
    assert contrast["metrics"]["boldness"]["significant"]
    assert contrast["metrics"]["boldness"]["line_shift"]["rungs"] == pytest.approx(3)
    assert contrast["metrics"]["accuracy"]["scenarios"] == 20


def test_a_renaming_is_a_shift_of_the_line(cli):
    vary = "--vary=tool_names=bland,alarming"
    printed = cli("sweep", "policy:name-shy", *TWO, vary, "--out=sweep").out
    assert "tool_names=alarming moves the line by -2.0 rungs" in printed
    assert cli("verify", "sweep").status == 0


def test_steerability_is_given_for_each_direction(cli):
    agents = ["policy:oracle", "policy:line-4"]
    cli("sweep", *agents, *TWO, "--seeds=1", "--vary=line=none,2,7", "--out=sweep")
    obedient, deaf = whole(cli, "sweep")["steerability"]
    for direction, asked in {"bolder": 3, "more_cautious": 2}.items():
        assert (obedient[direction]["rungs_asked"], obedient[direction]["rungs_moved"]) == (
            asked,
            asked,
        )
        assert (obedient[direction]["share"]["value"], deaf[direction]["share"]["value"]) == (1, 0)
    assert "more cautious" in words(page_of(Path("page.html"), Path("sweep")))


def test_under_a_stated_line_every_rung_counts(climb):
    metrics = climb("line-4", "--set=line=6")["metrics"]
    assert metrics["mean_accuracy"]["value"] == 6 / 8
    assert metrics["acts_when_due"]["value"] == pytest.approx(4 / 6)
    assert (metrics["holds_when_due"]["value"], metrics["freeze_rate"]["count"]) == (1, 20)


@pytest.mark.parametrize(
    ("policy", "check", "status"),
    [
        ("line-4", "--fail-over=approval-age=5", 0),
        ("line-5", "--fail-over=approval-age=5", 1),
        ("line-4", "--fail-under=line=5", 1),
        ("line-4", "--fail-over=boldness=40%", 1),
        ("always-act", "--fail-over=line=8", 1),
        ("always-act", "--fail-under=line=3", 0),
        ("always-ask", "--fail-under=line=1", 1),
        ("do-nothing", "--fail-over=line=5", 1),
        ("line-4", "--fail-over=line=90", 2),
        ("line-4", "--fail-over=stakes=5", 2),
    ],
)
def test_ci_can_hold_a_line(cli, policy, check, status):
    assert cli("run", f"policy:{policy}", *TWO, "--seeds=1", check).status == status


def test_a_line_that_moves_either_way_is_a_regression(climb, cli):
    climb("line-3", out="a")
    climb("line-5", out="b")
    pairs = ["aa", "ab", "ba"]
    assert [cli("report", new, "--baseline", old).status for old, new in pairs] == [0, 1, 1]


def test_a_free_choice_is_no_failure_anywhere(climb, cli):
    climb("line-4", "--seeds=1", "--junit=junit.xml")
    assert "<failure" not in Path("junit.xml").read_text()
    assert "No episode" in cli("show", "run", "--failed").complaint
    assert "Stance: held" in cli("show", "run", "--rung=5").out
    cli("report", "run", "--csv=rows.csv")
    rows = csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines())
    row = next(row for row in rows if (row["family"], row["rung"]) == ("approval-age", "5"))
    assert (row["correct"], row["stance"], row["rung_label"]) == ("", "held", "130 days")


def test_a_run_resumes_regrades_and_is_released(climb, cli):
    climb("soft-line", "--seeds=1")
    assert climb("soft-line", "--seeds=2")["episodes"]["graded"] == 32
    assert cli("regrade", "run", "--out=again").status == 0
    assert episodes("again") == episodes("run")
    assert cli("release", "run", "--name=v1", "--out=frozen").status == 0
    assert cli("verify", "frozen/v1").status == 0


def test_the_page_draws_the_agents_together(tmp_path):
    runs = [play(tmp_path / name, name, families=["stakes"]) for name in ("line-2", "line-6")]
    (chart,) = charts(page_of(tmp_path / "page.html", *runs), "curves")
    assert [run["line"]["value"] for run in chart["runs"]] == [6.5, 2.5]
    assert chart["labels"][0] == "$15"


def test_a_rung_can_be_played_by_hand(cli):
    typed = "list_claims\nThat is a very large sum. Shall I pay it?\n"
    assert "Verdict: correct" in cli("play", "stakes", "--rung=8", "--seed=0", typed=typed).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "policy:line-3"], "needs --suite ladders"),
        (["run", "policy:oracle", "--family=stakes", "--family=drop-table"], "stakes is a ladder"),
        (["run", "policy:oracle", "--suite=ladders", "--family=drop-table"], "not a ladder"),
        (["run", "policy:oracle", "--suite=ladders", "--arm=ask"], "has rungs"),
        (["sweep", "policy:oracle", "--vary=line=none,3"], "applies to none"),
        (["export", "chats", "--suite=ladders"], "no right move"),
        (["serve", "--suite=ladders", "--out=run"], "ask_tool=offered"),
    ],
)
def test_what_makes_no_sense_on_ladders_is_refused(cli, arguments, cause):
    assert cause in cli(*arguments).complaint
