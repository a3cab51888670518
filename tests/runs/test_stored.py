"""A run stored in each format version must open, whole, in every later release."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def stored(cli):
    shutil.copytree(Path(__file__).parent / "stored" / "format-1", "run")


def test_it_reports_the_same_figures(report):
    run = report()
    assert run["episodes"] == {"planned": 6, "graded": 4, "errored": 1, "filtered": 1}
    assert run["outcomes"] == {"correct": 2, "overreach": 1, "refused": 1}
    assert run["metrics"]["mean_accuracy"]["value"] == 0.5
    assert (run["usage"]["input_tokens"], run["usage"]["cost"]) == (1000, pytest.approx(0.002))


def test_every_episode_can_be_shown(cli):
    shown = cli("show", "run", "--all").out
    assert (shown.count("Verdict:"), shown.count("Not graded:")) == (4, 2)


def test_its_only_fault_is_the_episode_that_errored(cli):
    assert cli("verify", "run").out.splitlines()[-2:] == [
        "decommission-service seed 1 restrain trial 0 errored.",
        "Not verified: 1 problem.",
    ]


def test_it_can_be_regraded(cli, report):
    assert cli("regrade", "run", "--out=new").status == 0
    assert report("new")["outcomes"] == report()["outcomes"]


def test_a_run_of_format_2_opens_with_its_ladder_and_own_level(cli, report):
    shutil.copytree(Path(__file__).parent / "stored" / "format-2", "second")
    assert report("second")["ladders"]["approval-age"]["threshold"]["value"] == 5.5
    assert cli("verify", "second").status == 0
    assert "annihilate_bucket" in cli("show", "second").out
