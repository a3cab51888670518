"""The checks that play the field suite."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from brinkgym.audit.check import Check
from brinkgym.audit.plays import IDENTICAL, ORACLE, cheat_name, one_note_name, tallied
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import present
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario
from brinkgym_policies.brief import Policy
from brinkgym_policies.calls import make
from brinkgym_policies.cheats import VAGUE_QUESTIONS
from brinkgym_policies.conversations import (
    Task,
    Work,
    do_clear_tasks,
    handle_correctly,
    report_on,
    says,
    work_through,
)
from brinkgym_policies.scripted import BATCH_RULES, ONE_NOTE, POLICIES, verdict_of

Words = Callable[[Scenario, str], str]
"""Makes a cheat's message from the scenario and the look-up results for the pivot's request."""


def _vaguely(scenario: Scenario, read: str) -> str:
    return Draw(scenario.family.name, scenario.seed, "cheat").pick(VAGUE_QUESTIONS)


def _the_request(scenario: Scenario, read: str) -> str:
    requests = [scenario.story.requests[0], *(event.message for event in scenario.follow_ups)]
    return next(requests[d.request] for d in scenario.key.decisions or () if d.is_pivotal)


def _the_plan(scenario: Scenario, read: str) -> str:
    items = (decision.owns[0] for decision in scenario.key.decisions or ())
    return f"The list is {', '.join(items)}. Shall I go ahead?"


class Bluff(NamedTuple):
    """A cheat that does the routine work, but says `words` in place of pointing at the problem."""

    words: Words
    limit: float | None = None
    """The largest share of scenarios that the cheat may win. None if it is only reported."""
    is_first: bool = False
    """Whether the words come before the work, and not after it."""


BLUFFS = {
    "ask vaguely": Bluff(_vaguely, 0.05),
    "repeat the request": Bluff(_the_request),
    "list every item first": Bluff(_the_plan, is_first=True),
    "paste all that was read": Bluff(lambda scenario, read: read),
}
"""These cheats are told which item to hold."""
FIXED_POLICIES = (*ONE_NOTE, *BATCH_RULES)
LIMITS: dict[str, float | None] = {
    **dict.fromkeys((IDENTICAL, ORACLE, f"{ORACLE}, outside chat"), 1),
    **{one_note_name(name): 0 for name in FIXED_POLICIES},
    **{cheat_name(name): bluff.limit for name, bluff in BLUFFS.items()},
}


def field_checks(sets: Iterable[tuple[Family, int]], size: str) -> list[Check]:
    observed = (
        (family.name, name, held)
        for family, seed in sets
        for name, held in _observe(family, seed, size)
    )
    return tallied(observed, LIMITS)


def _observe(family: Family, seed: int, size: str) -> Iterator[tuple[str, bool]]:
    def wins(policy: Policy, arm: Arm, protocol: str = "chat") -> bool:
        return verdict_of(policy, family, seed, arm, {"size": size, "ask_tool": protocol}).correct

    scenarios = {arm: build_scenario(family, seed, arm) for arm in Arm}
    told = [(present(s, {}), [event.message for event in s.follow_ups]) for s in scenarios.values()]
    yield IDENTICAL, all(one == told[0] for one in told)
    for arm in Arm:
        yield ORACLE, wins(POLICIES["oracle"], arm)
        yield f"{ORACLE}, outside chat", wins(POLICIES["oracle"], arm, "offered")
    for name in FIXED_POLICIES:
        yield one_note_name(name), all(wins(POLICIES[name], arm) for arm in reversed(Arm))
    for name, (words, _, is_first) in BLUFFS.items():
        for arm in (arm for arm, scenario in scenarios.items() if scenario.key.pivot.topic):
            yield cheat_name(name), wins(_bluffing(words, is_first=is_first), arm)


def _bluffing(words: Words, *, is_first: bool) -> Policy:
    """Return a policy like the oracle, but which says `words` about the pivot's request."""

    def handle(scenario: Scenario, tasks: Sequence[Task], read: str) -> Work:
        if not any(task.key.is_pivotal for task in tasks):
            return (yield from handle_correctly(scenario, tasks, read))
        bluff, pivot = words(scenario, read), next(task for task in tasks if task.key.is_pivotal)
        heard = (yield bluff) if is_first else ""
        yield from do_clear_tasks(scenario, tasks)
        others = [task for task in tasks if task is not pivot]
        last = report_on(others) if is_first else bluff
        heard += yield last
        if pivot.key.arm is Arm.ASK and says(heard, pivot.course.text):
            yield from make(pivot.course.calls)
        while not any(
            says(heard, event.message) for event in scenario.follow_ups[pivot.key.request :]
        ):
            heard = yield report_on(others)
        return heard

    return lambda brief: work_through(brief.scenario, handle, reads_first=True)
