"""The main effects and interactions of a crossed sweep."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from brinkgym.reports.contrasts import Contrast, Pairing, Step, contrast_table
from brinkgym.reports.trials import Graded

Levels = dict[str, str]


def effects(pairings: Sequence[Pairing]) -> list[Contrast]:
    """One agent's effects are corrected together, separately from its cell-by-cell contrasts."""
    by_agent = defaultdict(list)
    for pairing in pairings:
        if pairing.held:
            by_agent[pairing.agent].append(pairing)
    return [effect for own in by_agent.values() for effect in _Cells(own).effects()]


class _Cells:
    """Only the episodes that every cell graded count, so that all cells weigh the same."""

    def __init__(self, pairings: Sequence[Pairing]) -> None:
        self._template = replace(pairings[0], held={}, by_family=False)
        self._steps = list(
            dict.fromkeys(Step(axis=p.axis, level=p.level, baseline=p.baseline) for p in pairings)
        )
        self._cells = {
            frozenset((p.held | {p.axis: level}).items()): graded
            for p in pairings
            for level, graded in ((p.baseline, p.before), (p.level, p.after))
        }
        first, *others = self._cells.values()
        self._episodes = [id for id in first if all(id in other for other in others)]

    def effects(self) -> Iterator[Contrast]:
        crossings = [(a, b) for a, b in combinations(self._steps, 2) if a.axis != b.axis]
        tested = [*map(self._main, self._steps), *(self._diagonals(*pair) for pair in crossings)]
        found = [
            contrast.model_copy(update={"pairs": len(self._episodes)})
            for contrast in contrast_table(tested)
        ]
        yield from found[: len(self._steps)]
        for (step, by), diagonals in zip(crossings, found[len(self._steps) :], strict=True):
            yield self._interaction(step, by, diagonals)

    def _main(self, step: Step, held: Levels | None = None) -> Pairing:
        def at(level: str) -> Graded:
            return self._pooled(lambda cell: cell == cell | (held or {}) | {step.axis: level})

        return replace(self._template, **dict(step), before=at(step.baseline), after=at(step.level))

    def _diagonals(self, a: Step, b: Step) -> Pairing:
        """The cells with both changes or neither, against those with one: half the interaction."""

        def corners(*levels: tuple[str, str]) -> Graded:
            return self._pooled(lambda cell: (cell[a.axis], cell[b.axis]) in levels)

        return replace(
            self._template,
            **dict(a),
            before=corners((a.level, b.baseline), (a.baseline, b.level)),
            after=corners((a.level, b.level), (a.baseline, b.baseline)),
        )

    def _interaction(self, step: Step, by: Step, diagonals: Contrast) -> Contrast:
        """Its `before` and `after` are the step's effects at the two levels of the other."""
        (simple,) = contrast_table([self._main(step, {by.axis: by.baseline})])
        metrics = {}
        for rate, half in diagonals.metrics.items():
            if effect := simple.metrics.get(rate):
                ends = {"before": effect.change, "after": effect.change + 2 * half.change}
                metrics[rate] = half.times(2).model_copy(update=ends)
        return diagonals.model_copy(update={"by": by, "metrics": metrics})

    def _pooled(self, is_wanted: Callable[[Levels], bool]) -> Graded:
        """Merge the wanted cells, by treating each as further trials of the same scenarios."""
        cells = [graded for levels, graded in self._cells.items() if is_wanted(dict(levels))]
        return {
            id._replace(trial=id.trial * len(cells) + number): graded[id]
            for number, graded in enumerate(cells)
            for id in self._episodes
        }
