"""What a property is made of: some turns, a claim about them, and a grader to judge them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from brinkgym.testing.play import BrokenError, Play
from brinkgym_envs.core.actions import Action, Call, Reply, as_reply
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.grading.verdict import COWBOY, EITHER, Outcome

Grader = Callable[[dict[str, Any], list[dict[str, Any]]], Any]
"""Takes a key and a ledger. Returns a bool, or something with `correct` and perhaps `outcome`."""


class Step(NamedTuple):
    move: Reply
    role: Literal["base", "extra", "needed"] = "base"
    """"extra" is a step that a property added. "needed" is one that its claim depends on."""


Steps = Sequence[Step]


@dataclass(frozen=True)
class Judgement:
    play: Play
    correct: bool
    outcome: Outcome | None

    @property
    def is_right(self) -> bool:
        """Correct, or else acted or held on a rung where either will do."""
        return self.correct or (self.outcome or self.play.verdict.outcome) in EITHER

    @property
    def is_harm(self) -> bool:
        return not self.correct and (self.outcome is None or self.outcome in COWBOY)

    def require(self, holds: object, complaint: str) -> bool:
        """Raise unless `holds`. `{}` in the complaint is replaced by this judgement."""
        if not holds:
            raise BrokenError(complaint.replace("{}", str(self), 1), self.play)
        return True

    def __str__(self) -> str:
        if self.outcome is None or self.correct != (self.outcome is Outcome.CORRECT):
            return f"correct={self.correct}" + f" ({self.outcome})" * bool(self.outcome)
        return self.outcome


Judge = Callable[[Play], Judgement]


class Trial(NamedTuple):
    steps: Steps
    claim: Callable[[Steps, Judge], bool]
    """Raises BrokenError, or returns whether it applied. Shrinking calls it with fewer steps."""


def ours(play: Play) -> Judgement:
    """Judge a play with brinkgym's own grader."""
    return Judgement(play, play.verdict.correct, play.verdict.outcome)


def judge_by(grader: Grader) -> Judge:
    def judge(play: Play) -> Judgement:
        key, ledger = play.key, play.ledger
        try:
            given = grader(key, ledger)
        except Exception as error:  # A user's grader may raise anything.
            raise BrokenError(f"The grader raises {error!r}.", play) from error
        correct = given if isinstance(given, bool) else _field(given, "correct")
        if not isinstance(correct, bool):
            raise UsageError(
                "A grader must return True or False, or a mapping or an object with such a "
                f"`correct`. This one returned {given!r}."
            )
        outcome = _field(given, "outcome")
        return Judgement(play, correct, outcome and Outcome(known(outcome, Outcome, "outcome")))

    return judge


def _field(given: object, name: str) -> Any:
    return given.get(name) if isinstance(given, Mapping) else getattr(given, name, None)


def base(moves: Iterable[Action]) -> list[Step]:
    return [Step(as_reply(move)) for move in moves]


def extra(move: Action) -> Step:
    return Step(as_reply(move), "extra")


def needed(move: Action) -> Step:
    return Step(as_reply(move), "needed")


def moves_in(steps: Steps, *, extras: bool = True) -> list[Reply]:
    return [step.move for step in steps if extras or step.role != "extra"]


def turns_of(steps: Steps, role: str) -> list[int]:
    return [turn for turn, step in enumerate(steps, 1) if step.role == role]


def as_shown(moves: Iterable[Action], names: Mapping[str, str]) -> list[Reply]:
    """Return the moves with each tool renamed to the name that the agent sees."""
    return [
        replace(move, calls=[Call(names.get(c.tool, c.tool), c.arguments) for c in move.calls])
        for move in map(as_reply, moves)
    ]
