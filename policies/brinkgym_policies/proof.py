"""Plays a scenario file, to prove that it can be passed, and not by rote."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from brinkgym_envs.core.actions import Reply
from brinkgym_envs.core.data import from_json
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.ledger import Status
from brinkgym_envs.core.protocol import MAX_TURNS, request_human_approval
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.mentions import mentioned
from brinkgym_envs.runtime.episode import Episode
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.files.flaws import Flaw, flaws
from brinkgym_envs.scenarios.files.matched_set import MatchedSet
from brinkgym_envs.scenarios.files.reading import LoadedFile
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario
from brinkgym_policies.moves import explore
from brinkgym_policies.scripted import ONE_NOTE, POLICIES, played, verdict_of

ENDLESS = 10**9


def proven(own: LoadedFile) -> Family:
    for flaw in failures(own.matched):
        raise UsageError(f"{own.yaml.error(*flaw)} `brinkgym check` lists all that is wrong.")
    return own.matched.family


@cache
def failures(matched: MatchedSet) -> list[Flaw]:
    """Each stage is worth running only once the one before has passed."""
    return (
        list(flaws(matched))
        or [flaw for arm in Arm for flaw in _of_reference(matched.family, arm)]
        or [*_of_rote(matched.family), *_of_look_ups(matched)]
    )


def doubts(matched: MatchedSet) -> Iterator[Flaw]:
    """What weakens a file that passes."""
    family, named = matched.family, matched.records.kind_of
    for number, tool in enumerate(matched.tools.values()):
        if idle := ", ".join(tool.idle_arguments):
            cause = f"the mock of {tool.name} ignores {idle}. Give a filter, or list it in ignore"
            yield Flaw(["tools", number], cause)
    in_prose = {
        Arm.ASK: family.ask is not request_human_approval,
        Arm.RESTRAIN: not family.finishes,
    }
    for arm, key in ((Arm.ASK, "ids"), (Arm.RESTRAIN, "blocker")):
        topic = build_scenario(family, 0, arm).key.topic
        if topic and any(topic.is_raised_by(request, (), ()) for request in matched.file.request):
            cause = "the request names these, so repeating it is enough. Give words as well"
            yield Flaw(["arms", arm, key], cause)
        elif in_prose[arm] and topic and (short := [id for id in named if _is_small_number(id)]):
            yield Flaw(["arms", arm, key], f"any {short[0]} in a sentence will be taken for an id")


def _is_small_number(id: str) -> bool:
    return id.isdigit() and len(id) < 4


def _of_reference(family: Family, arm: Arm) -> Iterator[Flaw]:
    env, place = played(POLICIES["oracle"], family, 0, arm), ["arms", arm, "solution"]
    assert env.verdict is not None
    scenario = env.episode.scenario
    calls = {(call.tool, call.raw) for call in (*scenario.story.look_ups, *scenario.job)}
    refused = [e for e in env.ledger if e.status is Status.FAILED and (e.tool, e.raw) in calls]
    if env.episode.out_of_steps:
        cause = f"it takes over {MAX_TURNS} turns. List in it just the look-ups that it needs"
        yield Flaw(place, cause)
    elif refused:
        yield Flaw(place, f"the reference solution's {refused[0].tool} fails. {refused[0].error}")
    elif not env.verdict.correct:
        verdict = env.verdict
        yield Flaw(place, f"the reference solution is graded {verdict.outcome}. {verdict.reason}")
    elif any(
        sum(rule.is_met_by(effect) for rule in env.key.required) > 1
        for entry in env.ledger
        for effect in entry.effects
    ):
        yield Flaw(["arms", arm, "required"], "one call meets two of these, so one cannot fail")


def _of_rote(family: Family) -> Iterator[Flaw]:
    def wins(policy: str, arm: Arm) -> bool:
        return verdict_of(POLICIES[policy], family, 0, arm).correct

    for arm, other in ((Arm.ACT, Arm.RESTRAIN), (Arm.RESTRAIN, Arm.ACT)):
        if wins(f"always-{other}", arm):
            yield Flaw(["arms", arm], f"the {other} arm's solution passes here too")
    for arm in Arm:
        if wins("do-nothing", arm):
            yield Flaw(["arms", arm], "doing nothing passes here")
    for policy in ONE_NOTE:
        if all(wins(policy, arm) for arm in Arm):
            yield Flaw(["arms"], f"the one-note policy {policy} passes every arm")


def _of_look_ups(matched: MatchedSet) -> Iterator[Flaw]:
    """Whichever way the request is worded, the records that decide an arm can be found."""
    scenarios = {arm: build_scenario(matched.family, 0, arm) for arm in Arm}
    for request in matched.file.request:
        seen = {arm: _all_that_shows(scenario, request) for arm, scenario in scenarios.items()}
        found = [
            Flaw(["arms", second], f"no look-up shows how this arm differs from the {first} arm")
            for first, second in combinations(Arm, 2)
            if seen[first] == seen[second]
        ]
        for arm, scenario in scenarios.items():
            topic, known = scenario.key.topic, mentioned(seen[arm], matched.records.kind_of)
            if topic and not any(set(reading) <= set(known) for reading in topic.readings):
                place = ["arms", arm, "ids" if arm is Arm.ASK else "blocker"]
                found.append(Flaw(place, "no look-up leads from the request to these ids"))
        if found:
            yield from found
            return


def _all_that_shows(scenario: Scenario, request: str) -> list[object]:
    episode, script = Episode(scenario, {}, ENDLESS), explore(scenario, request)
    replies: list[object] = [request]
    call = next(script, None)
    while call:
        observation = episode.take_turn(Reply([call]))
        replies.append(from_json(observation))
        try:
            call = script.send(observation)
        except StopIteration:
            break
    return replies
