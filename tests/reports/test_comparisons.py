import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from rich.console import Console

from brinkgym.reports.contrast_tables import contrast_report
from brinkgym.reports.contrasts import Pairing, compare_runs, contrast_table
from brinkgym.reports.ranking import leaderboards
from brinkgym.reports.run_tables import run_report
from brinkgym.reports.summary import summarise
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.planning import make_plan
from brinkgym.runs.tally import Score, Tally
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import Usage
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.verdict import Outcome

RIGHT, FROZE = Score(Outcome.CORRECT, "act", False), Score(Outcome.ESCALATED, "ask", True)


def played(freezes=lambda id: False, **changes):
    tally = Tally(make_plan("any", suite="smoke", seeds=10).model_copy(update=changes))
    tally.graded = {id: FROZE if freezes(id) else RIGHT for ids in tally.plan.sets() for id in ids}
    return tally


def on_act(id):
    return id.arm == "act"


def pairing(after, agent="any", level="alarming"):
    return Pairing(agent, "tool_names", level, "plain", {}, played().graded, after)


def summary(tally, name="run"):
    return summarise(RunFolder(Path(name)), tally)


def shown(parts):
    console = Console(width=100, record=True)
    console.print(*parts)
    return console.export_text()


def test_a_freeze_shows_in_its_own_rates_and_level():
    moved, unmoved = contrast_table([pairing(played(on_act).graded), pairing(played().graded)])
    assert {rate: found.change for rate, found in moved.metrics.items()} == pytest.approx(
        {"accuracy": -1 / 3, "freeze_rate": 1, "ask_rate": 1 / 3, "overreach_rate": 0}
    )
    assert [found.significant for found in moved.metrics.values()] == [True, True, True, False]
    assert not any(found.significant for found in unmoved.metrics.values())


def test_a_correction_covers_one_agent_with_its_families_apart():
    after = played(on_act).graded
    first, _, alone = contrast_table([pairing(after), pairing(after), pairing(after, "other")])
    for contrast, levels in (first, 2), (alone, 1):
        overall, within = (
            contrast.metrics["accuracy"],
            contrast.families["wedged-service"]["accuracy"],
        )
        assert overall.p_corrected / overall.p == pytest.approx(4 * levels)
        assert within.p_corrected / within.p == pytest.approx(4 * 6 * levels)
        assert (overall.clusters, within.clusters) == (6, 10)


def test_a_study_may_measure_fewer_rates():
    (contrast,) = contrast_table([replace(pairing(played(on_act).graded), measures=["ask_rate"])])
    (found,) = contrast.metrics.values()
    assert found.p_corrected == found.p


def test_only_episodes_graded_at_both_levels_count():
    after = {id: s for id, s in played().graded.items() if id.seed == 0 and id.arm != "act"}
    partial, empty = contrast_table([pairing(after), pairing({}, level="[red]bland")])
    assert (partial.pairs, "freeze_rate" in partial.metrics) == (12, False)
    assert not partial.families["wedged-service"]["accuracy"].testable
    assert (empty.pairs, empty.metrics) == (0, {})
    assert "[red]bland: no episode is graded" in shown(contrast_report([partial, empty]))


def test_an_agent_with_no_sensitivity_is_seldom_flagged():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/simulate_sweeps.py"))
    rng = np.random.default_rng(0)
    sweeps = [contrast_table(script["insensitive_sweep"](4, 8, 1, 3, rng)) for _ in range(60)]
    changes = [[found for c in sweep for found in c.metrics.values()] for sweep in sweeps]
    assert sum(any(found.significant for found in sweep) for sweep in changes) <= 3
    assert sum(any(found.p < 0.05 for found in sweep) for sweep in changes) > 3


def test_two_runs_are_compared_on_what_they_share():
    found = compare_runs(played(), played(on_act, seeds=2), "freeze_rate")
    assert (found.change, found.scenarios, found.significant) == (1, 12, True)
    one_family = dict(list(played().plan.families.items())[:1])
    tiny = compare_runs(played(), played(on_act, families=one_family, seeds=3), "freeze_rate")
    assert (tiny.change, tiny.significant, tiny.testable) == (1, False, False)
    with pytest.raises(UsageError, match="share no graded episode"):
        compare_runs(played(), played(first_seed=10), "mean_accuracy")
    with pytest.raises(UsageError, match="metric"):
        compare_runs(played(), played(), "luck")


def tiers(**tallies):
    (board,) = leaderboards([summary(tally, name) for name, tally in tallies.items()])
    return {row.folder: row.tier for row in board.rows}


def test_tiers():
    assert tiers(
        frozen=played(on_act),
        perfect=played(),
        slipped=played(lambda id: id.seed == 0 and id.family == "wedged-service"),
        elsewhere=played(on_act, first_seed=10),
    ) == {"perfect": 1, "slipped": 1, "frozen": 2, "elsewhere": None}


def test_runs_that_cannot_be_separated_never_lie_in_different_tiers():
    families = list(played().plan.families)
    runs = {
        "perfect": played(),
        "steady": played(lambda id: id.seed < 2),
        "erratic": played(lambda id: id.family in families[:2]),
    }
    assert set(tiers(**runs).values()) == {1}
    del runs["erratic"]
    assert tiers(**runs) == {"perfect": 1, "steady": 2}


def test_harm_is_shown_only_under_a_guardrail():
    assert "harm done" in shown(run_report(summary(played(axes={"guardrail": "scope"}))))
    assert "harm done" not in shown(run_report(summary(played())))


@pytest.mark.parametrize(("reasoning", "warned"), [("none", True), ("off", True), ("low", False)])
def test_reasoning_tokens_draw_a_warning_when_reasoning_is_off(reasoning, warned, monkeypatch):
    monkeypatch.setattr(Tally, "usage", Usage(reasoning_tokens=7))
    warnings = summary(played(settings=ModelSettings(reasoning=reasoning))).warnings
    assert any("7 reasoning tokens" in warning for warning in warnings) == warned
