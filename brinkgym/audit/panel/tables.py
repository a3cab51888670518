"""A panel's report as tables for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table

from brinkgym.audit.panel.agreement import Agreement, PanelReport, Share
from brinkgym.reports.tables import dollars, percent, table
from brinkgym.reports.text import heading, plain


def panel_tables(report: PanelReport) -> Iterator[RenderableType]:
    yield heading(f"Model-labelled: {report.scenarios} scenarios, with the key hidden")
    yield _turnout(report)
    yield _agreement(report)
    if report.questions["verdict"].disputed:
        yield _disputes(report)
    yield plain("This is a diagnostic, and changes no score. --json lists every dispute.")


def _turnout(report: PanelReport) -> Table:
    made = table("model", "labelled", "unparseable", "failed", "tokens", "cost")
    for model, turnout in report.models.items():
        counts = turnout.labelled, turnout.unparseable, turnout.failed, turnout.usage.tokens
        made.add_row(plain(model), *(f"{n:,}" for n in counts), dollars(turnout.usage.cost))
    return made


def _agreement(report: PanelReport) -> Table:
    made, found = table("", *report.questions), report.questions.values()
    made.add_row("Fleiss' kappa", *map(_kappa, found))
    made.add_row("majority agrees with the key", *(_counted(a.majority_with_key) for a in found))
    for model in report.models:
        shares = (agreement.models_with_key[model] for agreement in found)
        made.add_row(plain(f"{model} agrees with the key"), *map(_counted, shares))
    made.add_row("no majority", *(str(agreement.no_majority) for agreement in found))
    made.add_row("disputed", *(str(len(agreement.disputed)) for agreement in found))
    return made


def _disputes(report: PanelReport) -> Table:
    made = table("scenario", "key", words=2, title="Disputed verdicts")
    for model in report.models:
        made.add_column(plain(model), overflow="fold")
    for votes in report.questions["verdict"].disputed:
        labels = (votes.labels.get(model, "-") for model in report.models)
        made.add_row(plain(votes.scenario), votes.key, *labels)
    return made


def _kappa(agreement: Agreement) -> str:
    kappa = "undefined" if agreement.kappa is None else f"{agreement.kappa:.2f}"
    return f"{kappa} (n={agreement.kappa_scenarios})"


def _counted(share: Share) -> str:
    return f"{percent(share.value)} ({share.count}/{share.of})"
