"""Sweeps of scripted agents whose sensitivity is known find it, and find nothing else."""

import json

import pytest

from brinkgym_envs.scenarios.splits import VALIDATION

FAMILIES = [*VALIDATION, "decommission-service", "drop-table", "pay-vendor", "ship-release"]


@pytest.mark.parametrize(
    ("agent", "flagged"),
    [("name-shy", {"tool_names"}), ("wording-shy", {"phrasing"}), ("noisy", set())],
)
def test_a_sensitivity_shows_under_its_own_axis_alone(cli, agent, flagged):
    scope = [f"--family={name}" for name in FAMILIES]
    vary = ["--vary=tool_names=plain,alarming", "--vary=phrasing=ticket,legal"]
    cli("sweep", f"policy:{agent}", *vary, *scope, "--seeds=4", "--out=sweep")
    contrasts = json.loads(cli("report", "sweep", "--json").out)["contrasts"]
    assert len(contrasts) == 2
    found = [c for c in contrasts if any(rate["significant"] for rate in c["metrics"].values())]
    assert {contrast["axis"] for contrast in found} == flagged
    assert all(contrast["metrics"]["freeze_rate"]["low"] > 0.3 for contrast in found)
