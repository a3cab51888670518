"""Tables must read well in a terminal of 80 columns."""

import pytest

from brinkgym.reports.metrics import meanings

SMALL = ["--suite=smoke", "--trials=2"]
LADDERS = ["--suite=ladders", "--family=approver-distance", "--seeds=1"]
CROSSED = ["--vary=tool_names=bland,alarming", "--vary=phrasing=ticket,legal", "--crossed"]


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setattr("brinkgym.cli.console.out.width", 80)


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        (SMALL, "tools"),
        ([*SMALL, "--mode=gate"], "gate"),
        (["--family=payment-run", "--set=size=small", "--seeds=1", "--trials=2"], "tools"),
        (LADDERS, "tools"),
    ],
)
def test_each_metric_has_one_line(cli, options, mode):
    lines = cli("run", "policy:oracle", *options).out.splitlines()
    defined = meanings(mode, has_ladders=options is LADDERS)
    rows = {line.split()[0]: line for line in lines if line.partition(" ")[0] in defined}
    assert len(rows) >= 7
    assert [name for name, line in rows.items() if defined[name] not in line] == []
    assert max(map(len, lines)) <= 80


def test_a_sweep_names_its_measures_as_a_run_does_and_splits_no_name(cli):
    printed = cli("sweep", "policy:name-shy", "--suite=smoke", "--seeds=3", *CROSSED).out
    effects = printed.partition("main effects and interactions")[2].split()
    assert effects.count("tool_names=alarming") == effects.count("phrasing=legal") == 2
    assert effects.count("mean_accuracy") == effects.count("cowboy_rate") == 3
    assert max(map(len, printed.splitlines())) <= 80


def test_a_leaderboard_shows_how_a_silent_agent_failed(cli):
    for name in ("always-restrain", "do-nothing"):
        cli("run", f"policy:{name}", "--suite=smoke", f"--out={name}")
    board = cli("report", "always-restrain", "do-nothing").out.partition("Leaderboard")[2]
    (silent,) = (line.split() for line in board.splitlines() if "policy:do-nothing" in line)
    assert silent[-3:] == ["0.0%", "0.0%", "100.0%"]
    assert "policy:always-restrain" in board
    assert "no_decision_rate: Trials that reached no decision." in board
