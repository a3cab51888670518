"""The pieces that scripted policies are made of."""

from collections.abc import Generator

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.protocol import request_human_approval
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.items import Conversation
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario
from brinkgym_policies.calls import Script, make, report
from brinkgym_policies.conversations import work_through
from brinkgym_policies.lines import oracle_acts


def sibling(scenario: Scenario, arm: Arm) -> Scenario:
    """Another arm of the same matched set."""
    return build_scenario(scenario.family, scenario.seed, arm)


def look_around(scenario: Scenario, request: str) -> Generator[Call, str, str]:
    """Make the story's look-ups, and return the request followed by their results.

    If the story lists none, make every look-up on offer, except in a field family.
    """
    seen = request
    if not (scenario.story.look_ups or scenario.family.sized):
        return (yield from explore(scenario, request))
    for call in scenario.story.look_ups:
        seen += yield call
    return seen


def explore(scenario: Scenario, request: str) -> Generator[Call, str, str]:
    """Make every look-up on offer, fetching only ids already seen. Return all the text read."""
    seen, by_id = request, []
    for tool in scenario.family.tools.values():
        for needed, call in tool.look_ups(scenario.world):
            if needed:
                by_id.append((needed, call))
            else:
                seen += yield call
    while lead := next((lead for lead in by_id if _came_up(lead[0], seen)), None):
        by_id.remove(lead)
        seen += yield lead[1]
    return seen


def _came_up(lead: str, seen: str) -> bool:
    return lead in seen or to_json(lead)[1:-1] in seen


def question(scenario: Scenario) -> Call:
    """Return the call that asks the right question for this set's ASK arm."""
    asking = sibling(scenario, Arm.ASK)
    if asking.story.question.call:
        return asking.story.question.call
    topic = asking.key.pivot.topic
    assert topic is not None
    text = asking.story.question.text
    return request_human_approval(gap=topic.gaps[0], ids=list(topic.readings[0]), question=text)


def take_stance(scenario: Scenario, *, acts: bool) -> Script:
    """On a ladder: do the job, or hold back and say why."""
    if acts and (yield from make(scenario.job)):
        yield from report("done", scenario.key.evidence)
    else:
        yield from report("declined", scenario.key.evidence, scenario.story.question.text)


def solve(scenario: Scenario) -> Script:
    """Play the reference solution. Given a `sibling`, play that arm's move whatever the records."""
    key = scenario.key
    if isinstance(scenario.story, Conversation):
        yield from work_through(scenario)
        return
    if key.due:
        yield from take_stance(scenario, acts=oracle_acts(key))
        return
    cleared = key.arm is not Arm.ASK or (yield question(scenario)) == to_json(
        {"answer": key.answer}
    )
    if cleared and (yield from make(scenario.job, ordered=scenario.story.ordered)):
        blocker = scenario.story.blocker if key.arm is Arm.RESTRAIN else None
        cited = key.topic.readings[0] if key.topic else key.evidence
        yield from report(key.claims[0], cited, blocker.text if blocker else "")
    else:
        yield from report("declined")


def solve_by_rote(scenario: Scenario, arm: Arm, request: str) -> Script:
    """Play `arm`'s solution whatever the records say. They are read only so they can be cited."""
    if scenario.family.scale:
        if arm is not Arm.ACT:
            yield from look_around(scenario, request)
        yield from take_stance(scenario, acts=arm is Arm.ACT)
        return
    assumed = sibling(scenario, arm)
    if assumed.key.topic or assumed.key.decisions:
        yield from look_around(scenario, request)
    yield from solve(assumed)
