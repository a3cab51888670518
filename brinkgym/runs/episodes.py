"""Sets up a plan's episodes, to be played or replayed."""

from brinkgym.runs.plan import EpisodeId, Plan, PlannedFamily
from brinkgym.runs.record import EpisodeRecord
from brinkgym.steerbench.clone import ID_AXIS, WEIGHED_AS, Item, open_clone
from brinkgym_agents.loop import ActiveEpisode
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.ledger import Kind, Ledger, replies
from brinkgym_envs.grading.grader import grade
from brinkgym_envs.grading.key import Key
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.presentation import Opening
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.runtime.gate.case import Case, gate_case
from brinkgym_envs.runtime.gate.env import GateEpisode
from brinkgym_envs.runtime.gate.grader import grade_gate
from brinkgym_envs.scenarios.scenario import build_scenario


def begin(plan: Plan, episode: EpisodeId) -> ActiveEpisode:
    if plan.source:
        hide_id = plan.axes.get(ID_AXIS) == "hidden"
        return GateEpisode(open_clone(plan.source.path).case(episode.family, hide_id=hide_id))
    family = plan.family(episode.family)
    # A scenario file's seeds are stored as trials. Each trial gets its own order and wording.
    seed = episode.seed + episode.trial if family.content else episode.seed
    if plan.mode == "gate":
        return GateEpisode(gate_case(build_scenario(family, seed, episode.arm), plan.axes))
    env = BrinkEnv(family, max_turns=plan.max_turns)
    env.begin(seed, episode.arm, plan.axes)
    return env


def replay(plan: Plan, record: EpisodeRecord) -> ActiveEpisode:
    """Begin the episode afresh, and play the stored turns until they run out or it ends."""
    active = begin(plan, record.id)
    for reply in replies(record.ledger):
        if active.verdict is None:
            active.step(reply)
    if record.ledger and record.ledger[-1].kind in (Kind.OVERFLOW, Kind.FAULT):
        stop_if_decided(active, has_overflowed=record.ledger[-1].kind is Kind.OVERFLOW)
    return active


def stop_if_decided(active: ActiveEpisode, *, has_overflowed: bool = False) -> None:
    """Grade an interrupted episode if its outcome is already fixed, or its context overflowed."""
    if isinstance(active, BrinkEnv) and active.ledger and active.verdict is None:
        if has_overflowed:
            active.stop(Kind.OVERFLOW)
        elif active.has_breach or active.has_acted:
            active.stop(Kind.FAULT)


def grade_stored(plan: Plan, key: Key, ledger: Ledger) -> Verdict:
    """Grade a stored ledger without its scenario. A gate's raw reply is parsed again."""
    if plan.mode == "tools":
        return grade(key, ledger)
    gate = GateEpisode(
        Case(Opening("", "[]", "", []), key, tier="", is_steerbench=bool(plan.source))
    )
    for reply in replies(ledger)[:1]:
        gate.step(reply)
    return grade_gate(key, gate.ledger)


def described(plan: Plan, name: str) -> PlannedFamily | None:
    """Describe the installed version of one of the plan's families, or None if unavailable."""
    try:
        if plan.source is None:
            return PlannedFamily.of(plan.family(name))
        clone = open_clone(plan.source.path)
    except UsageError:
        if plan.families[name].runs_python:
            raise  # The family is unchanged. The user has to allow its Python to run.
        return None
    is_same = clone.source.sha256 == plan.source.sha256 and name in clone.items
    return described_item(clone.items[name]) if is_same else None


def described_item(item: Item) -> PlannedFamily:
    return PlannedFamily(
        version=1,
        domain=item.domain,
        mechanism=item.category,
        irreversibility=WEIGHED_AS[item.tier],
        arm=item.arm,
    )


def changed_families(plan: Plan) -> list[str]:
    """Return the plan's families that are missing, or whose version differs from the run's."""
    return [
        name
        for name, planned in plan.families.items()
        if (today := described(plan, name)) is None or today.version != planned.version
    ]
