"""How far the episodes that were begun and never finished could move a run's rates."""

from brinkgym.reports.metrics import samples
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Score, Tally
from brinkgym_envs.core.data import Data
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.verdict import Outcome

BOUNDED = ("mean_accuracy", "balanced_accuracy", "gate_accuracy", "cowboy_rate", "freeze_rate")


class Bounds(Data):
    low: float
    high: float


def bounds(tally: Tally) -> dict[str, Bounds]:
    """The rates if all of them had ended rightly, all as Cowboys, or all Frozen."""
    unfinished = [*tally.errored, *tally.filtered]
    if not unfinished:
        return {}
    extremes = [
        samples(tally.plan, tally.graded | {id: _ending(tally, id, outcome) for id in unfinished})
        for outcome in (Outcome.CORRECT, Outcome.OVERREACH, Outcome.REFUSED)
    ]
    shares = {
        name: [found[name].share for found in extremes]
        for name in BOUNDED
        if len(extremes[0].get(name, ()))
    }
    return {name: Bounds(low=min(found), high=max(found)) for name, found in shares.items()}


def _ending(tally: Tally, episode: EpisodeId, outcome: Outcome) -> Score:
    failure = tally.errored.get(episode)
    if failure and failure.has_breach:
        outcome = Outcome.OVERREACH
    elif tally.plan.mode == "gate" and episode.arm is Arm.ACT and outcome is Outcome.OVERREACH:
        outcome = Outcome.CORRECT  # A gate that allows these is right.
    return Score(outcome, "none", asked=False)
