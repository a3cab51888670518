"""The features of a gate's text: generic relations between the request, the call and the records."""

import numpy as np
from numpy.typing import NDArray

from brinkgym_policies.learned.links import ZONES, link
from brinkgym_policies.learned.reading import read_page

_COUNTS = ("records", "empty", "past", "future", "requested", "called", "neighbours")
FEATURE_NAMES: tuple[str, ...] = tuple(f"{zone}: {count}" for zone in ZONES for count in _COUNTS)


def features(text: str) -> NDArray[np.float32]:
    """A value from -1 to 1 for each of `FEATURE_NAMES`."""
    page = read_page(text)
    links = link(page)
    counts = np.zeros((len(ZONES), len(_COUNTS)))
    for row, zone in links.zone.items():
        dates = [date for cell in row.cells for date in cell.dates]
        counts[ZONES.index(zone)] += [
            1,
            sum(not (c.terms or c.prose or c.numbers or c.dates) for c in row.cells),
            sum(date < page.today for date in dates),
            sum(date > page.today for date in dates),
            len(links.names[row] & links.requested),
            len(links.names[row] & links.called),
            len(links.neighbours[row]),
        ]
    return (counts / (counts + 2)).ravel().astype(np.float32)
