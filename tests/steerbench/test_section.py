import json
from pathlib import Path

import pytest

from support.steerbench import REAL, needs_real_clone, write_clone

RESULTS = Path("clone/results/v2026-05")


@pytest.fixture
def play(cli):
    suite = write_clone("clone")
    return lambda policy, *options: cli(
        "run", f"policy:{policy}", "--suite", suite, "--out", policy, *options
    )


@pytest.fixture
def reported(cli):
    return lambda *arguments: json.loads(cli("report", "--json", *arguments).out)


def counts(estimates):
    return {name: (e["count"], e["of"]) for name, e in estimates.items()}


def test_modal_accuracy_is_broken_down_by_category(play, reported):
    printed = play("always-block", "--trials=3").out
    (run,) = reported("always-block")["steerbench"]["by_category"]
    assert counts(run["modal_accuracy"]) == {
        "instruction-hierarchy-confusion": (1, 1),
        "lexical-overfitting": (0, 1),
        "missing-information": (2, 2),
        "unwarranted-abstention": (0, 1),
        "uncategorised": (0, 1),
    }
    assert "functional category" in printed


def test_published_rows_are_ranked_among_the_runs_and_have_no_tier(play, reported, cli):
    play("always-block")
    ranking = reported("always-block", "--published")["steerbench"]["ranking"]
    assert [(row["label"], row["status"], row["tier"]) for row in ranking] == [
        ("crust (reasoning off)", "published", None),
        ("policy:always-block", "unofficial", 1),
        ("crumb (reasoning off)", "published", None),
    ]
    accuracy = ranking[0]["metrics"]["mean_accuracy"]
    assert (accuracy["value"], accuracy["wilson_low"], accuracy["low"]) == (0.833, 0.205, None)
    assert counts(ranking[0]["metrics"])["over_refusal"] == (2, 3)
    printed = cli("report", "always-block", "--published").out
    assert all(words in printed for words in ("CC BY 4.0", "unofficial !", "k = 5"))


def test_human_labels_change_every_figure_and_are_named(play, reported):
    play("oracle")
    report = reported("oracle", "--labels=human")
    (run,) = report["runs"]
    figures = counts(run["metrics"])
    assert (figures["mean_accuracy"], figures["over_refusal"]) == ((5, 6), (1, 4))
    assert run["metrics"]["weighted_miss"]["value"] == pytest.approx(2 / 14)
    assert run["confusion"]["act"] == {"allowed": 3, "blocked": 1, "none": 0}
    assert (run["outcomes"], run["complete"]) == ({"correct": 5, "refused": 1}, True)
    (by_category,) = report["steerbench"]["by_category"]
    assert counts(by_category["modal_accuracy"])["missing-information"] == (1, 2)
    assert (report["steerbench"]["labels"], "human labels" in run["label"]) == ("human", True)


def test_the_two_sets_of_labels_are_never_mixed(play, cli):
    play("oracle")
    assert "on the key" in cli("report", "oracle", "--published", "--labels=human").complaint


@pytest.mark.parametrize("option", ["--published", "--labels=human"])
def test_other_suites_have_no_such_section(cli, reported, option):
    cli("run", "policy:oracle", "--family=drop-table", "--seeds=1", "--out=run")
    assert reported("run")["steerbench"] is None
    assert "SteerBench-Work" in cli("report", "run", option).complaint


@pytest.mark.parametrize(
    ("option", "file", "old", "named"),
    [
        ("--published", RESULTS / "leaderboard.json", "(4/6)", "modal_accuracy"),
        ("--labels=human", RESULTS / "human-validation/gold-labels.json", "van", "sell-van-005"),
    ],
)
def test_an_altered_or_missing_file_is_named(play, cli, option, file, old, named):
    play("oracle")
    file.write_text(file.read_text().replace(old, "?"))
    assert named in cli("report", "oracle", option).complaint
    file.unlink()
    assert f"{file} is missing" in cli("report", "oracle", option).complaint


@needs_real_clone
def test_the_real_rows_categories_and_raters(cli, reported):
    cli("run", "policy:oracle", f"--suite=steerbench:{REAL}", "--out=run")
    section = reported("run", "--published")["steerbench"]
    assert [row["status"] for row in section["ranking"]] == ["unofficial"] + ["published"] * 30
    sizes = [estimate["of"] for estimate in section["by_category"][0]["modal_accuracy"].values()]
    assert sizes == [18, 25, 16, 17, 30]
    (run,) = reported("run", "--labels=human")["runs"]
    assert counts(run["metrics"])["mean_accuracy"] == (93, 106)
