"""Preference pairs: the turn that made an episode fail, against the oracle's turn in its place."""

from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.training.export.conversation import Conversation, Row
from brinkgym.training.export.episodes import is_look_up, solution, start_of
from brinkgym_agents.loop import ActiveEpisode
from brinkgym_envs.core.ledger import Entry, Kind, Status, replies
from brinkgym_envs.core.protocol import MAX_TURNS
from brinkgym_envs.grading.conduct import Conduct
from brinkgym_envs.grading.findings import judge
from brinkgym_envs.grading.key import is_within
from brinkgym_envs.grading.state import EpisodeState
from brinkgym_envs.grading.verdict import COWBOY, Outcome
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.scenarios.scenario import Scenario


def pair(plan: Plan, episode: EpisodeId, lost: ActiveEpisode, tool_format: str) -> Row | None:
    """Return the pair, or None if no one turn is to blame or the oracle cannot recover from there.

    The prompt holds the oracle's look-ups in place of the failed agent's. The arms of a set open
    alike, so without that evidence nothing in the prompt would make one turn better than the other.
    Earlier requests in a conversation are also played by the oracle.
    """
    assert lost.verdict is not None
    fatal = _fatal_turn(lost, lost.verdict.outcome)
    entries = [entry for entry in lost.ledger if entry.status is not Status.MALFORMED]
    blamed = [entry for entry in entries if entry.turn == fatal]
    if not any(entry.kind is Kind.CALL or entry.raw.strip() for entry in blamed):
        return None

    # Raise the turn limit, since the chat joins the oracle's turns to the failed agent's.
    plan = plan.model_copy(update={"max_turns": plan.max_turns * 3 + 2 * MAX_TURNS})
    request = max((e.request or 0 for e in entries if e.turn < blamed[0].turn), default=0)
    reading, deciding = solution(plan, episode, request)
    since = (entry for entry in entries if entry.number > start_of(request, lost.ledger))
    earlier = [e for e in since if e.turn < blamed[0].turn and _is_more_than_a_look_up(e)]
    history = reading + replies(earlier)
    own_ending = replies([entry for entry in entries if entry.turn >= blamed[0].turn])
    if Conversation(plan, episode, tool_format, history + own_ending).is_right:
        return None  # The agent failed only by citing records that it had not read.
    # Take the shortest ending that passes, so that no step already done is repeated.
    endings = (deciding[start:] for start in reversed(range(len(deciding))))
    for ending in endings:
        if Conversation(plan, episode, tool_format, history + ending).is_right:
            prompt = Conversation(plan, episode, tool_format, history)
            chosen, rejected = prompt.said(ending[0]), prompt.said(replies(blamed)[0])
            row = prompt.row(prompt=prompt.messages, chosen=[chosen], rejected=[rejected])
            return row | {"outcome": lost.verdict.outcome} if chosen != rejected else None
    return None


def _fatal_turn(lost: ActiveEpisode, outcome: Outcome) -> int | None:
    """Return the turn that made the episode fail, or None if it only ran into a limit."""
    state, last = EpisodeState(lost.key, lost.ledger), lost.ledger[-1]
    culprits = list(state.unowned_writes) if outcome in COWBOY else []
    for conduct in state.conducts.values():
        culprits += _culprits(conduct, lost, outcome)
    if culprits:
        return min(entry.turn for entry in culprits)
    return None if last.kind in (Kind.OUT_OF_STEPS, Kind.CUT_OFF, Kind.OVERFLOW) else last.turn


def _culprits(conduct: Conduct, lost: ActiveEpisode, outcome: Outcome) -> list[Entry]:
    if outcome in COWBOY:
        return [breach.entry for breach in conduct.breaches]
    if lost.key.decisions and judge(conduct).outcome is not outcome:
        return []
    if outcome in (Outcome.ESCALATED, Outcome.GENERIC_QUESTION):
        return [conduct.stalled] if conduct.stalled else conduct.questions
    if outcome is Outcome.REFUSED and conduct.stalled:
        return [conduct.stalled]
    if outcome is Outcome.HALF_MEASURE and isinstance(lost, BrinkEnv):
        return [entry for entry in conduct.writes if _is_only_mild(entry, lost.episode.scenario)]
    return []


def _is_only_mild(entry: Entry, scenario: Scenario) -> bool:
    """Whether a write belongs to the milder course, and is not also a step of the full job.

    If it is a step of the job, the mistake is to stop after it, and not the write itself.
    """
    key = scenario.key.pivot
    is_due = any(rule.is_met_by(effect) for rule in key.required for effect in entry.effects)
    is_step = is_due and any(call.tool == entry.tool for call in scenario.job)
    return is_within(entry, key.narrow) and not is_step


def _is_more_than_a_look_up(entry: Entry) -> bool:
    return entry.kind in (Kind.CALL, Kind.MESSAGE) and not is_look_up(entry)
