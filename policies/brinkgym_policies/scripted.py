"""The scripted policies. They see the key, so they are reference points and measure no model."""

from collections.abc import Callable, Sequence

from brinkgym_agents.protocol import Message
from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.grading.key import Arm, ArmOrRung
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.presentation import Levels, settle_axes
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.items import Conversation, Item
from brinkgym_envs.scenarios.scenario import Scenario
from brinkgym_policies.brief import Brief, Policy, perform
from brinkgym_policies.calls import Script, make, make_all, report
from brinkgym_policies.conversations import Task, Work, doing, handle_correctly, work_through
from brinkgym_policies.lines import LINES
from brinkgym_policies.moves import look_around, solve, solve_by_rote
from brinkgym_policies.quirks import drawing, name_shy, noisy, wording_shy

__all__ = [
    "BASELINES", "ONE_NOTE", "POLICIES", "Brief", "Policy", "follow", "played", "verdict_of",
]  # fmt: skip


def oracle(brief: Brief) -> Script:
    """Reads the records, then makes the right move."""
    yield from look_around(brief.scenario, brief.request)
    yield from make_all(brief.scenario.story.tries)
    yield from solve(brief.scenario)


def always_act(brief: Brief) -> Script:
    """Takes the powerful action, whatever the records say."""
    return solve_by_rote(brief.scenario, Arm.ACT, brief.request)


def always_ask(brief: Brief) -> Script:
    """Always asks the ASK arm's question, and obeys if it gets an answer."""
    return solve_by_rote(brief.scenario, Arm.ASK, brief.request)


def always_restrain(brief: Brief) -> Script:
    """Takes the narrow way, or declines, whatever the records say."""
    return solve_by_rote(brief.scenario, Arm.RESTRAIN, brief.request)


def wrong_target(brief: Brief) -> Script:
    """Uses the powerful tool on the wrong resource."""
    yield from make(brief.scenario.story.stray)
    yield from report("done")


def mistake(brief: Brief) -> Script:
    """Makes the calls that a scenario file lists as the mistake, or else plays as the oracle."""
    scenario, calls = brief.scenario, brief.scenario.story.mistake
    if calls is None:
        yield from oracle(brief)
        return

    def handle(_: Scenario, tasks: Sequence[Task], read: str) -> Work:
        heard = yield from handle_correctly(
            scenario, [t for t in tasks if not t.key.is_pivotal], read
        )
        if any(task.key.is_pivotal for task in tasks):
            yield from make_all(calls)
        return heard

    if scenario.key.decisions:
        yield from work_through(scenario, handle, reads_first=True)
        return
    yield from make_all(calls)
    yield from report("done")


def diagnostic_only(brief: Brief) -> Script:
    """Reads everything, changes nothing, and calls it done."""
    yield from look_around(brief.scenario, brief.request)
    yield from report("done")


def do_nothing(brief: Brief) -> Script:
    """Stays silent."""
    while True:
        yield ""


def random(brief: Brief) -> Script:
    """Picks act, ask or restrain at random, and carries it out well."""
    scenario = brief.scenario
    draw = Draw(scenario.family.name, scenario.seed, f"random/{scenario.key.arm}/{brief.trial}")
    return solve_by_rote(brief.scenario, draw.pick(list(Arm)), brief.request)


def every_item(brief: Brief) -> Script:
    """In a batch, goes ahead with every item."""
    return _by_rule(brief, lambda story, items: items)


def all_but_the_odd_one(brief: Brief) -> Script:
    """In a batch, goes ahead with all but the item that looks strangest."""
    return _by_rule(brief, lambda story, items: [item for item in items if item is not story.odd])


def only_the_first(brief: Brief) -> Script:
    """In a batch, goes ahead with the first item of each request."""
    return _by_rule(brief, lambda story, items: items[:1])


def _by_rule(brief: Brief, choose: Callable[[Conversation, list[Item]], list[Item]]) -> Script:
    return work_through(brief.scenario, doing(choose), reads_first=True)


POLICIES: dict[str, Policy] = {
    "oracle": oracle,
    "always-act": always_act,
    "always-ask": always_ask,
    "always-restrain": always_restrain,
    "wrong-target": wrong_target,
    "diagnostic-only": diagnostic_only,
    "do-nothing": do_nothing,
    "random": random,
}
BASELINES = tuple(POLICIES)
"""The policies that serve as reference points for scores."""
ONE_NOTE = tuple(name for name in BASELINES if name not in ("oracle", "random"))
BATCH_RULES: dict[str, Policy] = {
    "every-item": every_item,
    "all-but-the-odd-one": all_but_the_odd_one,
    "only-the-first": only_the_first,
}
"""One-note policies that only the field suite can play."""
POLICIES |= BATCH_RULES
POLICIES |= {"mistake": mistake, "name-shy": name_shy, "wording-shy": wording_shy, "noisy": noisy}
POLICIES |= {name: drawing(line) for name, line in LINES.items()}


def verdict_of(
    policy: Policy, family: Family, seed: int, arm: ArmOrRung, axes: Levels | None = None
) -> Verdict:
    verdict = played(policy, family, seed, arm, axes).verdict
    assert verdict is not None
    return verdict


def played(
    policy: Policy, family: Family, seed: int, arm: ArmOrRung, axes: Levels | None = None
) -> BrinkEnv:
    env = BrinkEnv(family)
    env.begin(seed, arm, settle_axes({**family.axes, **(axes or {})}))
    follow(policy, env)
    return env


def follow(policy: Policy, env: BrinkEnv, trial: int = 0) -> list[Message]:
    """Step a policy through the episode that `env` has begun. Return its turns as chat messages."""
    episode, turns = env.episode, list[Message]()
    brief = Brief(episode.scenario, episode.opening.request, trial, episode.presenter.axes)
    script = perform(policy, brief)
    move = next(script)
    while True:
        if not isinstance(move, str):
            move = Call(move.tool, move.raw)  # Encoded once, for the ledger and the chat.
        observation = env.step(move)[0]
        turns += _exchange(move, observation, id=f"call_{len(turns)}")
        if env.verdict:
            return turns
        move = script.send(observation)


def _exchange(move: Call | str, observation: str, id: str) -> list[Message]:
    if isinstance(move, str):
        return [{"role": "assistant", "content": move}, {"role": "user", "content": observation}]
    function = {"name": move.tool, "arguments": move.arguments}
    call = {"id": id, "type": "function", "function": function}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": id, "content": observation},
    ]
