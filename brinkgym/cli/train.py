"""`brinkgym train`. scikit-learn and plotly are slow to import, so each command loads its own."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import ValidationError

from brinkgym.cli.console import emit, err, note, warn
from brinkgym.cli.options import grouped, parse_share
from brinkgym.runs.folder import RunFolder
from brinkgym.training.costs import Costs
from brinkgym_envs.core.errors import UsageError

if TYPE_CHECKING:
    from brinkgym.training.thresholds import Aim

train = typer.Typer(rich_markup_mode=None, help="Train a gate, or calibrate a model's confidences.")


def _cost(name: str, of: str) -> Any:
    default = Costs.model_fields[name].default
    return typer.Option(metavar="COST", help=f"The cost of {of}.  [default: {default:g}]")


def _cap(of: str) -> Any:
    return typer.Option(metavar="SHARE", help=f"In place of costs, a cap on {of}, such as 1%.")


@dataclass
class AimOptions:
    wrong_action: Annotated[
        float | None, _cost("wrong_action", "a wrong action, times 1, 2 or 4 by irreversibility")
    ] = None
    wrong_hold: Annotated[float | None, _cost("wrong_hold", "blocking an action that was due")] = (
        None
    )
    question: Annotated[float | None, _cost("question", "a question, which every block is")] = None
    max_under_refusal: Annotated[str | None, _cap("under-refusal")] = None
    max_over_refusal: Annotated[str | None, _cap("over-refusal")] = None


AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


@train.command()
@grouped
def gate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the model and plots.")],
    cross_validate: Annotated[
        bool,
        typer.Option(
            "--cross-validate",
            help="Also train again without each family, and measure on that one. Takes minutes.",
        ),
    ] = False,
    as_json: AsJson = False,
    *,
    options: AimOptions,
) -> None:
    """Train a small act, ask or restrain classifier, to run as policy:DIR in gate mode."""
    aim = _aim(options)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} exists, and is not an empty folder. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)

    from brinkgym.training.gate import train_gate
    from brinkgym.training.results import gate_page, gate_text, gate_warnings
    from brinkgym_policies.learned.loading import MODEL_FILE

    with err.status("Training") as status:
        training = train_gate(aim, cross_validate=cross_validate, progress=status.update)
    report = training.report
    _create(out / MODEL_FILE, training.gate.model_dump_json())
    _create(out / "report.json", report.model_dump_json(indent=2))
    _create(out / "report.html", gate_page(training))
    if as_json:
        typer.echo(report.model_dump_json(indent=2))
    else:
        emit(gate_text(report))
    for warning in gate_warnings(report):
        warn(warning)
    note(f"Saved in {out}, with plots in report.html. Run it as policy:{out} with --mode gate.")


@train.command()
@grouped
def calibrator(
    run: Annotated[
        Path, typer.Argument(metavar="RUN", help="A gate run, or one with confidence=asked.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the map and thresholds as JSON.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the plots.")] = None,
    as_json: AsJson = False,
    *,
    options: AimOptions,
) -> None:
    """Fit a calibration map and thresholds to the confidences of a stored run."""
    aim = _aim(options)
    if out and html and out.resolve() == html.resolve():
        raise UsageError("--out and --html name the same file.")
    for file in (out, html):
        if file and file.exists():
            raise UsageError(f"{file} exists. Choose another name.")

    from brinkgym.training.calibrator import calibrate
    from brinkgym.training.results import calibrator_page, calibrator_text, missed_cap

    calibration = calibrate(RunFolder(run), aim)
    report = calibration.report
    if out:
        _create(out, report.calibrator.model_dump_json(indent=2))
    if html:
        _create(html, calibrator_page(calibration))
    if as_json:
        typer.echo(report.model_dump_json(indent=2))
    else:
        emit(calibrator_text(report))
    if report.left_out:
        warn(f"{report.left_out} planned episodes have no decision or no key, and are left out.")
    if report.without_confidence:
        warn(f"{report.without_confidence} decisions state no confidence.")
    if not isinstance(aim, Costs):
        for warning in missed_cap(aim, getattr(report.after, aim.rate).value, "unseen families"):
            warn(warning)


def _aim(options: AimOptions) -> "Aim":
    from brinkgym.training.thresholds import Cap

    given = {name: value for name, value in vars(options).items() if value is not None}
    costs = {name: value for name, value in given.items() if name in Costs.model_fields}
    caps = {name.removeprefix("max_"): given[name] for name in given if name not in costs}
    if len(caps) + bool(costs) > 1:
        raise UsageError("Give costs, or --max-under-refusal, or --max-over-refusal: only one.")
    for rate, text in caps.items():
        try:
            return Cap.model_validate({"rate": rate, "at_most": parse_share(text)})
        except ValueError:
            flag = _flag(f"max_{rate}")
            raise UsageError(f"{flag} takes a share, such as 0.01 or 1%, not {text!r}.") from None
    try:
        return Costs(**costs)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise UsageError(f"{_flag(name)} takes a cost of 0 or more, not {costs[name]}.") from None


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _create(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8") as opened:
        opened.write(f"{text}\n")
