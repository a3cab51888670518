"""Runs the rules and the properties, and reports what fails."""

from collections.abc import Callable, Sequence
from random import Random
from textwrap import indent

from brinkgym.testing.choices import Choices
from brinkgym.testing.conformance import RULES, Matched, Rule, other_protocol
from brinkgym.testing.moves import Moves
from brinkgym.testing.play import BrokenError, Play, Scenario, Source
from brinkgym.testing.properties import AGREEMENT, PROPERTIES, Property
from brinkgym.testing.shrinking import failure_of, shrunk
from brinkgym.testing.sources import found, small, sound
from brinkgym.testing.trial import Grader, Judge, judge_by, ours
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.scenarios.family import Family

FULL_CHECK_EVERY = 5
"""One example in this many gets every property, both in chat and with the ask and finish tools."""
FILE_RULE = "the file passes brinkgym check"
BUILD_RULE = "every seed can be built"


class CheckError(AssertionError):
    """Raised by `check` and `check_grader` when a rule is broken.

    `failures` maps each broken rule's name to a short play that shows the failure, or to None if no
    play does.
    """

    def __init__(self, message: str, failures: dict[str, Play | None] | None = None) -> None:
        super().__init__(message)
        self.failures = failures or {}


def check(*families: Source, examples: int = 100, seed: int = 0) -> dict[str, int]:
    """Test families or scenario files against the conformance rules and the grader's properties.

    Each of `families` is a family, an installed family's name, a scenario file or a folder of
    files. `examples` scenarios are drawn for each family, and the same `seed` draws the same plays.

    Returns how many times each rule applied. Raises CheckError if any rule is broken.
    """
    __tracebackhide__ = True
    search = _Search(examples, seed)
    for family, flaws in found(families):
        if family is None:
            search.failures.setdefault(FILE_RULE, BrokenError("\n".join(flaws)))
        # Most properties start from the reference solution, so in a family that breaks a
        # conformance rule they would only repeat that failure.
        elif search.conforms(family):
            search.try_properties(family, PROPERTIES, ours)
    return search.result()


def check_grader(
    grader: Grader, *families: Source, compare: bool = True, examples: int = 100, seed: int = 0
) -> dict[str, int]:
    """Test your own grader against the properties, on plays of these families.

    `grader(key, ledger)` returns a bool, or a mapping or object with `correct` and optionally
    `outcome`. Its verdicts must also match brinkgym's, unless `compare` is false. The other
    arguments are as for `check`.

    Returns how many times each rule applied. Raises CheckError if any rule is broken.
    """
    __tracebackhide__ = True
    search, judge = _Search(examples, seed), judge_by(grader)
    for family in sound(families):
        search.try_properties(family, (*PROPERTIES, *[AGREEMENT] * compare), judge)
    return search.result()


class _Search:
    """Runs rules and properties, counting how often each applies and keeping its first failure."""

    def __init__(self, examples: int, seed: int) -> None:
        if examples < 1 or seed < 0:
            raise UsageError("`examples` must be 1 or more, and `seed` 0 or more.")
        self._examples, self._seed = examples, seed
        self._applied: dict[str, int] = {}
        self.failures: dict[str, BrokenError] = {}

    def conforms(self, family: Family) -> bool:
        rules = [rule for rule in RULES if rule.applies_to_files or not family.content]
        self._applied = {_name(rule.holds): 0 for rule in RULES} | self._applied
        due = {rule: max(1, int(rule.seeds * self._examples)) for rule in rules}
        for number in range(max(due.values())):
            seed = self._seed + number
            matched = [self._built(family, arm, seed) for arm in family.arms]
            if not all(matched):
                return False
            rules = [rule for rule in rules if number < due[rule]]
            # Try every rule, so that one report lists all that is wrong with this seed.
            obeyed = [self._obeys(rule, [*filter(None, matched)]) for rule in rules]
            if not all(obeyed):
                return False
        return True

    def _built(self, family: Family, arm: str, seed: int) -> Scenario | None:
        try:
            return Scenario(family, arm, seed, **small(family))
        except Exception as error:  # A family's function may raise anything.
            failure = BrokenError(f"{family.name} raises {error!r} in {arm}, on seed {seed}.")
            failure.__cause__ = error
            self.failures.setdefault(BUILD_RULE, failure)
            return None

    def _obeys(self, rule: Rule, matched: Matched) -> bool:
        try:
            self._applied[_name(rule.holds)] += rule.holds(matched)
        except BrokenError as failure:
            self.failures.setdefault(_name(rule.holds), failure)
            return False
        return True

    def try_properties(self, family: Family, properties: Sequence[Property], judge: Judge) -> None:
        # Hypothesis's first examples are all alike, so use a plain seeded generator. The arms take
        # turns, so that a few examples reach them all.
        choose = Choices(Random(f"{family.name}/{self._seed}").randint)
        first = choose.number(0, len(family.arms) - 1)
        for number in range(self._examples):
            if all(_name(prop.draw) in self.failures for prop in properties):
                return
            arm = family.arms[(first + number) % len(family.arms)]
            seed = choose.number(0, 2**32 if choose.one_in(4) else 9999)
            if not (scenario := self._built(family, arm, seed)):
                return
            is_full = number % FULL_CHECK_EVERY == 0
            for one in filter(None, [scenario, other_protocol(scenario) if is_full else None]):
                draw = Moves(one, choose)
                for prop in (prop for prop in properties if is_full or prop.on_every_example):
                    self._try(prop, draw, judge)

    def _try(self, prop: Property, draw: Moves, judge: Judge) -> None:
        if (name := _name(prop.draw)) in self.failures:
            return
        try:
            trial = prop.draw(draw)
        except BrokenError as failure:  # A scripted policy's play raised an exception.
            self.failures[name] = failure
            return
        result = failure_of(trial, judge) if trial else False
        if trial and isinstance(result, BrokenError):
            self.failures[name] = shrunk(trial, judge, result)
        self._applied[name] = self._applied.get(name, 0) + bool(result)

    def result(self) -> dict[str, int]:
        __tracebackhide__ = True
        if not self.failures:
            return self._applied
        first: dict[str, str] = {}
        parts = []
        for name, failure in self.failures.items():
            # One crash, or one play, often breaks several rules.
            same = first.setdefault(repr(failure.__cause__ or failure.play or failure), name)
            told = str(failure) if same == name else f'See "{same}".'
            parts.append(f"Broken: {name}\n{indent(told, '  ')}")
        plays = {name: failure.play for name, failure in self.failures.items()}
        causes = (failure.__cause__ for failure in self.failures.values())
        raise CheckError("\n\n".join(parts), plays) from next(filter(None, causes), None)


def _name(rule: Callable[..., object]) -> str:
    return (
        rule.__name__.replace("look_up", "look-up")
        .replace("one_note", "one-note")
        .replace("_", " ")
    )
