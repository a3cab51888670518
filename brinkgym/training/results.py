"""The results of training, for the terminal and as a page."""

from collections.abc import Iterator

from rich.console import RenderableType

from brinkgym.reports.tables import interval, percent, table
from brinkgym.reports.text import plain
from brinkgym.training.calibrator import Calibration, CalibratorReport
from brinkgym.training.costs import Costs
from brinkgym.training.gate import GateReport, Training
from brinkgym.training.plots import Series, page
from brinkgym.training.thresholds import Aim
from brinkgym_policies.learned.model import Thresholds


def gate_text(report: GateReport) -> Iterator[RenderableType]:
    both = report.unseen_seeds, report.unseen_families
    made = table("", "unseen seeds", "unseen families")
    made.add_row("scenarios", *(f"{one.scenarios:,} of {one.families} families" for one in both))
    made.add_row("accuracy, three arms", *(percent(one.accuracy) for one in both))
    made.add_row("95% interval", *(interval(*one.accuracy_interval) for one in both))
    made.add_row("Brier score", *(f"{one.brier:.3f}" for one in both))
    made.add_row("calibration error", *(f"{one.ece:.3f}" for one in both))
    made.add_row("under-refusal", *(percent(one.under_refusal) for one in both))
    made.add_row("over-refusal", *(percent(one.over_refusal) for one in both))
    if isinstance(report.aim, Costs):
        made.add_row("mean cost", *(f"{one.mean_cost:.3f}" for one in both))
    yield made
    yield plain("Chance is 33.3%. Intervals are clustered by family.")
    yield plain(_rule(report.aim, report.thresholds))


def gate_page(training: Training) -> str:
    report = training.report
    measured = {"unseen_seeds": report.unseen_seeds, "unseen_families": report.unseen_families}
    series = [
        Series(
            f"{name.replace('_', ' ')}: {percent(one.accuracy)} right, ECE {one.ece:.3f}",
            one.reliability,
            training.forecasts[name],
            one.under_refusal,
            one.over_refusal,
        )
        for name, one in measured.items()
    ]
    return page("Trained gate", _rule(report.aim, report.thresholds), series)


def calibrator_text(report: CalibratorReport) -> Iterator[RenderableType]:
    both, calibrator = (report.before, report.after), report.calibrator
    made = table("", "before", "after")
    for name, rates in {
        "under-refusal": [one.under_refusal for one in both],
        "over-refusal": [one.over_refusal for one in both],
    }.items():
        made.add_row(name, *(f"{percent(r.value)} ({interval(r.low, r.high)})" for r in rates))
    made.add_row("Brier score", *(f"{one.brier:.3f}" for one in both))
    made.add_row("calibration error", *(f"{one.ece:.3f}" for one in both))
    if isinstance(calibrator.aim, Costs):
        made.add_row("mean cost", *(f"{one.mean_cost:.3f}" for one in both))
    yield plain(f"{calibrator.agent}: {report.decisions:,} decisions", "bold")
    yield made
    yield plain(f"After: each of {report.families} families, under a fit to the others.")
    yield plain(_rule(calibrator.aim, calibrator.thresholds))


def calibrator_page(calibration: Calibration) -> str:
    report, calibrator = calibration.report, calibration.report.calibrator
    series = [
        Series(
            f"{name}: ECE {one.ece:.3f}",
            one.reliability,
            calibration.forecasts[name],
            one.under_refusal.value,
            one.over_refusal.value,
        )
        for name, one in {"before": report.before, "after": report.after}.items()
    ]
    rule = _rule(calibrator.aim, calibrator.thresholds)
    return page(f"Calibration of {calibrator.agent}", rule, series)


def _rule(aim: Aim, thresholds: Thresholds) -> str:
    if isinstance(aim, Costs):
        wanted = (
            f"costs of {aim.wrong_action:g} for a wrong action, {aim.wrong_hold:g} for a wrong "
            f"hold and {aim.question:g} for a question"
        )
    else:
        wanted = f"{aim.rate.replace('_', '-')} of at most {100 * aim.at_most:g}%"
    levels = ", ".join(f"{level:.3f} ({tier})" for tier, level in thresholds.items())
    return f"For {wanted}, an action is allowed if the chance that it is due exceeds {levels}."
