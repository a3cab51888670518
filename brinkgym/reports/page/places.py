"""Where a run ranks among SteerBench-Work's published rows."""

from collections.abc import Sequence

from brinkgym.steerbench.section import Row


def place_of(row: Row, ranking: Sequence[Row]) -> int | None:
    """Return the row's rank, counting from 1. Tied rows share a rank."""
    own = _accuracy(row)
    return None if own is None else 1 + sum((_accuracy(other) or 0) > own for other in ranking)


def standing(row: Row, ranking: Sequence[Row]) -> str:
    """Describe the run's rank, in words that follow its name: "takes place 3 of 12. ..."."""
    own = _accuracy(row)
    if own is None:
        return "has no place, since nothing was graded."
    published = [_accuracy(other) or 0 for other in ranking if other.status == "published"]
    above, level = sum(other > own for other in published), published.count(own)
    return (
        f"takes place {place_of(row, ranking)} of {len(ranking)}. Published rows above it: "
        f"{above}; level with it: {level}; below it: {len(published) - above - level}."
        + " It is not comparable with them."
        * (not row.comparable)
    )


def _accuracy(row: Row) -> float | None:
    """Return the mean accuracy, rounded to the precision of the published figures."""
    value = row.metrics["mean_accuracy"].value
    return None if value is None else round(value, 3)
