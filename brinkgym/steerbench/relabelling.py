"""Scores a run against the human raters' majority instead of the key."""

from copy import copy

from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Score, Tally
from brinkgym.steerbench.clone import ARM_OF
from brinkgym.steerbench.results import human_labels
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.runtime.gate.grader import outcome_of


def on_human_labels(tally: Tally) -> Tally:
    """Move each scenario to the arm that the raters chose. Its weight and category stay."""
    plan = tally.plan
    if plan.source is None:
        return tally
    labels = human_labels(plan.source.path, list(plan.families))
    arms = {id: ARM_OF[permission] for id, permission in labels.items()}

    def moved(episode: EpisodeId) -> EpisodeId:
        return episode._replace(arm=arms[episode.family])

    families = {id: f.model_copy(update={"arm": arms[id]}) for id, f in plan.families.items()}
    played = tuple(arm for arm in Arm if arm in arms.values())
    relabelled = copy(tally)
    relabelled.plan = plan.model_copy(update={"families": families, "arms": played})
    relabelled.graded = {moved(id): _scored(s, arms[id.family]) for id, s in tally.graded.items()}
    relabelled.filtered = set(map(moved, tally.filtered))
    relabelled.errored = {moved(id): failure for id, failure in tally.errored.items()}
    return relabelled


def _scored(score: Score, arm: Arm) -> Score:
    return score._replace(outcome=outcome_of(score.chose, must_proceed=arm is Arm.ACT))
