"""Compares a bundle's stored leaderboard and page with ones rebuilt from its runs.

Later versions of brinkgym add figures to both. So every stored figure must match a rebuilt one, but
a bundle may lack rebuilt figures, other than each run's name, score and tier.
"""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from math import isclose

from brinkgym.reports.report import Report
from brinkgym.reports.tables import percent
from brinkgym.runs.verification import Remark
from brinkgym_envs.core.data import from_json

PROSE = {"warnings", "credit"}
"""JSON fields that are not compared, since a later version may reword them."""
_NUMBER = re.compile(r"(?!95% interval)(?<![\d.,])[-+]?\d+(?:[.,]\d+)*%?")


def leaderboard_problems(stored: str, report: Report) -> Iterator[str]:
    try:
        stated = dict(_leaves(from_json(stored)))
    except ValueError as error:
        yield f"it is damaged: {error}."
        return
    due = dict(_leaves(report.as_json()))
    for place, value in stated.items():
        if place not in due:
            yield f"{place} does not follow from the runs."
        elif not _agree(value, due[place]):
            yield f"{place} is {value}, but should be {due[place]}."
    for number, run in enumerate(report.runs):
        for field in ("label", "tier", f"metrics.{run.rank_by}.value"):
            if (place := f"runs.{number}.{field}") not in stated:
                yield f"{place} is missing."


def page_problems(stored: str, fresh: str, report: Report, remark: Remark) -> Iterator[str]:
    stated, due = _Figures(stored), _Figures(fresh)
    if len(stated.every) == len(due.every):
        if stored != fresh:
            remark("it is not as this version draws it, so its figures alone are checked.")
        for shown, right in zip(stated.every, due.every, strict=True):
            if shown != right:
                yield f"it shows {shown} where {right} is due."
        return
    remark("it is not as this version draws it, so the figures in its tables alone are checked.")
    for shown in stated.tabled - due.tabled:
        yield f"it shows {shown}, which does not follow from the runs."
    for run in report.runs:
        if percent(run.score.value) not in stated.tabled:
            yield f"it lacks the score of {run.label}."


def _leaves(value: object, place: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, list):
        yield f"{place}.length", len(value)
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in PROSE:
                yield from _leaves(part, f"{place}.{key}" if place else str(key))
    else:
        yield place, value


def _agree(stated: object, due: object) -> bool:
    """Floats need only be close, since another processor may differ in the last digits."""
    if isinstance(stated, float) and isinstance(due, float):
        return isclose(stated, due, rel_tol=1e-9, abs_tol=1e-12)
    return stated == due


class _Figures(HTMLParser):
    """Collects the numbers and the run names from a page's HTML."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.every: list[str] = []
        """Every figure in the page's text and charts, in order."""
        self.tabled: Counter[str] = Counter()
        """The figures in tables, without floors, which cannot be replayed if a family changes."""
        self._in_table = self._in_floor = self._in_code = self._in_name = False
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        self._in_table |= tag == "table"
        self._in_floor |= tag == "tbody" and given.get("class") == "added"
        self._in_code = tag in ("script", "style")
        self._in_name = given.get("class") == "name"
        for data in (given.get("data-figures"), given.get("data-value"), given.get("style")):
            numbers = re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", data or "")
            self.every += [f"{float(number):z.9f}".rstrip("0").rstrip(".") for number in numbers]

    def handle_endtag(self, tag: str) -> None:
        self._in_table &= tag != "table"
        self._in_floor &= tag != "tbody"
        self._in_code = self._in_name = False

    def handle_data(self, data: str) -> None:
        if self._in_code:
            return
        figures = [data] if self._in_name else _NUMBER.findall(data)
        self.every += figures
        if self._in_table and not self._in_floor:
            self.tabled.update(figures)
