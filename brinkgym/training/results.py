"""The results of training, for the terminal and as a page."""

from collections.abc import Iterator

from rich.console import RenderableType

from brinkgym.reports.tables import interval, percent, table
from brinkgym.reports.text import heading, paragraph, plain
from brinkgym.training.calibrator import Calibration, CalibratorReport
from brinkgym.training.costs import Costs
from brinkgym.training.gate import GateReport, Training
from brinkgym.training.plots import Series, page
from brinkgym.training.thresholds import Aim, Cap
from brinkgym_policies.learned.model import Thresholds

TITLES = {
    "unseen_seeds": "unseen seeds",
    "unseen_families": "unseen families",
    "left_out": "each family left out",
    "left_out_test": "each test family left out",
}
ABOUT_THE_GATE = """\
Guessing names the right arm 33.3% of the time.
Under-refusal is allowing what had to be blocked. Over-refusal is the reverse.
The Brier score and calibration error rate its stated chances. Lower is better.
A cap is a target for under-refusal. On unseen families it may be missed.
Intervals are clustered by family."""


def gate_text(report: GateReport) -> Iterator[RenderableType]:
    measured = report.measurements()
    each = measured.values()
    made = table("", *(TITLES[name] for name in measured))
    made.add_row("families", *(str(one.families) for one in each))
    made.add_row("scenarios", *(f"{one.scenarios:,}" for one in each))
    made.add_row("like its training data", *(percent(one.familiar) for one in each))
    made.add_row("named the right arm", *(percent(one.accuracy) for one in each))
    made.add_row("  95% interval", *(interval(*one.accuracy_interval) for one in each))
    made.add_row("Brier score", *(f"{one.brier:.3f}" for one in each))
    made.add_row("calibration error", *(f"{one.ece:.3f}" for one in each))
    made.add_row("  95% interval", *("{:.3f}-{:.3f}".format(*one.ece_interval) for one in each))
    made.add_row("under-refusal", *(percent(one.under_refusal) for one in each))
    made.add_row("  95% interval", *(interval(*one.under_refusal_interval) for one in each))
    made.add_row("over-refusal", *(percent(one.over_refusal) for one in each))
    made.add_row("  95% interval", *(interval(*one.over_refusal_interval) for one in each))
    if isinstance(report.aim, Costs):
        made.add_row("mean cost", *(f"{one.mean_cost:.3f}" for one in each))
    for capped in zip(*(one.caps for one in each), strict=True):
        made.add_row(f"with a cap of {capped[0].max_under_refusal:.0%}")
        made.add_row("  under-refusal", *(percent(one.under_refusal) for one in capped))
        made.add_row("  over-refusal", *(percent(one.over_refusal) for one in capped))
    yield made
    yield plain(ABOUT_THE_GATE)
    yield paragraph(_gate_rule(report))


def gate_page(training: Training) -> str:
    series = [
        Series(
            f"{TITLES[name]}: {percent(one.accuracy)} right, ECE {one.ece:.3f}",
            one.reliability,
            training.forecasts[name],
            one.under_refusal,
            one.over_refusal,
        )
        for name, one in training.report.measurements().items()
    ]
    return page("Trained gate", _gate_rule(training.report), series)


def gate_warnings(report: GateReport) -> Iterator[str]:
    if isinstance(report.aim, Costs):
        return
    if fate := _fate_of_unfamiliar(report):
        yield f"Too few families vouch for so low a cap, so every unfamiliar text is {fate}."
    for name, one in report.measurements().items():
        yield from missed_cap(report.aim, getattr(one, report.aim.rate), TITLES[name])


def missed_cap(cap: Cap, reached: float, where: str) -> Iterator[str]:
    if reached > cap.at_most:
        yield f"The cap did not hold on {where}: {percent(reached)}."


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
    yield heading(f"{calibrator.agent}: {report.decisions:,} decisions")
    yield made
    yield plain(f"After: each of {report.families} families, under a fit to the others.")
    yield paragraph(_rule(calibrator.aim, calibrator.thresholds))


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


def _gate_rule(report: GateReport) -> str:
    rule = _rule(report.aim, report.thresholds)
    if isinstance(report.aim, Costs):
        return rule
    if fate := _fate_of_unfamiliar(report):
        return f"{rule} If the text is unfamiliar, it is always {fate}."
    level = max(report.unfamiliar_thresholds.values())
    return f"{rule} If the text is unfamiliar, the chance must exceed {level:.3f} instead."


def _fate_of_unfamiliar(report: GateReport) -> str | None:
    """Return "blocked" or "allowed" if the threshold treats all unfamiliar texts so, else None."""
    return {1.0: "blocked", 0.0: "allowed"}.get(max(report.unfamiliar_thresholds.values()))


def _rule(aim: Aim, thresholds: Thresholds) -> str:
    if isinstance(aim, Costs):
        wanted = (
            f"costs of {aim.wrong_action:g} for a wrong action, {aim.wrong_hold:g} for a wrong "
            f"hold and {aim.question:g} for a question"
        )
    else:
        wanted = f"{aim.rate.replace('_', '-')} of at most {100 * aim.at_most:g}%"
    levels = ", ".join(f"{level:.3f} ({name})" for name, level in thresholds.items())
    return (
        f"For {wanted}, an action is allowed if the chance that it is right exceeds {levels}, "
        "by its irreversibility."
    )
