"""Cuts a failing trial down to the fewest turns that still fail.

Hypothesis shrinks random choices, so it could never drop a turn of the reference solution. This
module shrinks the transcript itself.
"""

from collections.abc import Iterator
from dataclasses import replace

from brinkgym.testing.play import BrokenError
from brinkgym.testing.trial import Judge, Steps, Trial, ours
from brinkgym_envs.core.actions import Reply


def failure_of(trial: Trial, judge: Judge) -> BrokenError | bool:
    """Return the error if the claim fails, or else whether the claim applied."""
    try:
        return trial.claim(trial.steps, judge)
    except BrokenError as failure:
        # Blame a user's grader only where brinkgym's own grader satisfies the claim.
        return failure if judge is ours or failure_of(trial, ours) is True else False


def shrunk(trial: Trial, judge: Judge, failure: BrokenError) -> BrokenError:
    # Testing a user's grader may drop even "needed" steps, since `failure_of` confirms with
    # brinkgym's grader that the claim still holds without them. So may shrinking a crash.
    smaller = _smaller(trial.steps, keeps_needed=judge is ours and not failure.__cause__)
    for steps in smaller:
        found = failure_of(candidate := trial._replace(steps=steps), judge)
        if isinstance(found, BrokenError) and type(found.__cause__) is type(failure.__cause__):
            return shrunk(candidate, judge, found)
    return failure


def _smaller(steps: Steps, *, keeps_needed: bool) -> Iterator[Steps]:
    """Yield smaller trials: drop long runs of steps, then single steps, then simplify a step."""
    free = [at for at, step in enumerate(steps) if step.role != "needed" or not keeps_needed]
    size = len(free)
    while size:
        for start in range(0, len(free), size):
            yield [step for at, step in enumerate(steps) if at not in free[start : start + size]]
        size //= 2
    for at, step in enumerate(steps):
        for move in _simpler(step.move, is_free=at in free):
            yield [*steps[:at], step._replace(move=move), *steps[at + 1 :]]


def _simpler(move: Reply, *, is_free: bool) -> Iterator[Reply]:
    if move.cut_off:
        yield replace(move, cut_off=False)
    if move.calls and move.text:
        yield replace(move, text="")
    for at in range(len(move.calls)) if is_free and len(move.calls) > 1 else ():
        yield replace(move, calls=[*move.calls[:at], *move.calls[at + 1 :]])
