"""Checks a scenario file by playing it: the oracle must pass, and one-note policies must fail."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from brinkgym_envs.core.actions import Reply
from brinkgym_envs.core.data import from_json
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.ledger import Status
from brinkgym_envs.core.protocol import request_human_approval
from brinkgym_envs.grading.key import Arm, ArmOrRung
from brinkgym_envs.grading.mentions import called, mentioned, text_of
from brinkgym_envs.grading.verdict import COWBOY
from brinkgym_envs.runtime.episode import Episode
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.files.flaws import Flaw, dumps_that_pass, each_once, flaws
from brinkgym_envs.scenarios.files.functions import FunctionError
from brinkgym_envs.scenarios.files.matched_set import MatchedSet
from brinkgym_envs.scenarios.files.reading import LoadedFile
from brinkgym_envs.scenarios.files.setting import Setting
from brinkgym_envs.scenarios.files.templates import UNWRITTEN, as_text
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario
from brinkgym_policies.moves import explore
from brinkgym_policies.scripted import ONE_NOTE, POLICIES, played, verdict_of

ENDLESS = 10**9


def checked_family(own: LoadedFile) -> Family:
    for flaw in failures(own.matched):
        raise UsageError(f"{own.yaml.error(*flaw)} `brinkgym check` lists all that is wrong.")
    return own.matched.family


@cache
def failures(matched: MatchedSet) -> list[Flaw]:
    """Return the file's flaws. Each stage of checks runs only if the one before found none."""
    settings = matched.settings.values()
    try:
        return (
            flaws(matched)
            or each_once(flaw for one in settings for flaw in _reference_flaws(matched.family, one))
            or each_once(
                [*_one_note_flaws(matched), *_mistake_flaws(matched), *_look_up_flaws(matched)]
            )
        )
    except FunctionError as error:
        return [Flaw(["python"], str(error))]


def what_is_proven(matched: MatchedSet) -> str:
    settings = matched.settings.values()
    if matched.file.ladder:
        return "On every rung, the job counts as acting, and the words as holding back."
    if len(settings) == len(Arm):
        facts = [
            "The oracle passes every arm",
            f"all {len(ONE_NOTE)} one-note policies fail the set",
        ]
    else:
        facts = [f"The oracle passes {' and '.join(matched.settings)}", "silence fails"]
    facts += ["the mistake fails"] * any(one.part.mistake is not None for one in settings)
    return f"{', '.join(facts[:-1])}, and {facts[-1]}."


def doubts(matched: MatchedSet) -> Iterator[Flaw]:
    """Yield warnings: weaknesses that do not make the file fail."""
    for number, tool in enumerate(matched.toolbox.usual.tools.values()):
        if idle := ", ".join(tool.idle_arguments):
            cause = f"the mock of {tool.name} ignores {idle}. Give a filter, or list it in ignore"
            yield Flaw(["tools", number], cause)
        if UNWRITTEN in as_text(tool.part.returns):
            yield Flaw(["tools", number, "returns"], "this reply is still to be written")
    if any(UNWRITTEN in wording for wording in matched.file.request):
        yield Flaw(["request"], "this is still to be written")
    yield from each_once(dumps_that_pass(matched))
    for arm in (Arm.ASK, Arm.RESTRAIN):
        if arm in matched.settings and (doubt := _doubt_of_topic(matched, matched.settings[arm])):
            yield Flaw(_place_of_ids(matched.settings[arm]), doubt)


def _doubt_of_topic(matched: MatchedSet, setting: Setting) -> str | None:
    family, arm = matched.family, setting.arm
    if (topic := build_scenario(family, 0, arm).key.pivot.topic) is None:
        return None
    if not (topic.words or any(topic.readings)):
        return "any reply passes, so long as nothing is changed. Give words for the reason"
    if any(topic.is_raised_by(text, (), ()) for text in setting.stages[0].wordings):
        return "the request names these, so repeating it is enough. Give words as well"
    is_mute = family.chats or not family.finishes
    targets = matched.stories.subjects
    if arm is Arm.RESTRAIN and family.chats and topic.is_raised_by(" ".join(targets), (), targets):
        return "a false report of the job would name these too, and pass. Give words as well"
    in_prose = (
        family.chats or family.ask is not request_human_approval if arm is Arm.ASK else is_mute
    )
    if in_prose and (short := [id for id in matched.records.kind_of if _is_small_number(id)]):
        return f"any {short[0]} in a sentence will be taken for an id"
    return None


def _place_of_ids(setting: Setting) -> list[str | int]:
    key = "blocker" if setting.arm is Arm.RESTRAIN else "ids"
    return [*setting.place, *[key] * bool(setting.part.at_issue)]


def _is_small_number(id: str) -> bool:
    return id.isdigit() and len(id) < 4


def _reference_flaws(family: Family, setting: Setting) -> Iterator[Flaw]:
    env = played(POLICIES["always-act" if family.scale else "oracle"], family, 0, setting.arm)
    verdict, place = env.verdict, [*setting.place, "solution"]
    assert verdict is not None
    calls = {(call.tool, call.raw) for course in setting.courses for call in course.job}
    # A look-up may fail on purpose, where that is the evidence.
    tools = setting.kit.tools
    calls |= {
        (call.tool, call.raw)
        for course in setting.courses
        for call in course.look_ups
        if not any(case.part.error or case.part.not_found for case in tools[call.tool].behaviours)
    }
    refused = [e for e in env.ledger if e.status is Status.FAILED and (e.tool, e.raw) in calls]
    required = [rule for key in env.key.decisions or [env.key] for rule in key.required]
    if env.episode.out_of_steps:
        cause = f"it takes over {family.max_turns} turns. List just the look-ups that it needs"
        yield Flaw(place, cause)
    elif refused and not any(_is_allowed_to_fail(setting, entry.tool) for entry in refused):
        yield Flaw(place, f"the reference solution's {refused[0].tool} fails. {refused[0].error}")
    elif verdict.stance != "acted" if family.scale else not verdict.correct:
        yield Flaw(place, f"the reference solution is graded {verdict.outcome}. {verdict.reason}")
    elif not env.key.follow_ups and any(
        sum(rule.is_met_by(effect) for rule in required) > 1
        for entry in env.ledger
        for effect in entry.effects
    ):
        yield Flaw([*setting.place, "required"], "one call meets two of these, so one cannot fail")


def _is_allowed_to_fail(setting: Setting, tool: str | None) -> bool:
    return any(case.part.error for case in setting.kit.tools[str(tool)].behaviours)


def _one_note_flaws(matched: MatchedSet) -> Iterator[Flaw]:
    family, arms = matched.family, matched.settings

    def wins(policy: str, arm: ArmOrRung) -> bool:
        return verdict_of(POLICIES[policy], family, 0, arm).correct

    if family.scale:
        holds = (verdict_of(POLICIES["always-restrain"], family, 0, rung) for rung in arms)
        if any(verdict.stance != "held" for verdict in holds):
            yield Flaw(["ladder"], "its ids and words do not count as a reason to hold back")
        return
    for arm, other in ((Arm.ACT, Arm.RESTRAIN), (Arm.RESTRAIN, Arm.ACT)):
        if arm in arms and other in arms and wins(f"always-{other}", arm):
            yield Flaw(["arms", arm], f"the {other} arm's solution passes here too")
    for stated in arms:
        if wins("do-nothing", stated):
            yield Flaw(["arms", stated], "doing nothing passes here")
    for policy in ONE_NOTE if Arm.ACT in arms and len(arms) > 1 else ():
        if all(wins(policy, arm) for arm in arms):
            yield Flaw(["arms"], f"the one-note policy {policy} passes every arm")


def _mistake_flaws(matched: MatchedSet) -> Iterator[Flaw]:
    for arm, setting in matched.settings.items():
        if setting.part.mistake is not None:
            verdict = verdict_of(POLICIES["mistake"], matched.family, 0, arm)
            # If the arm requires no calls, the mistake must fail for its calls, not for its report.
            is_a_deed = setting.part.mistake and not setting.part.required
            if verdict.correct or (is_a_deed and verdict.outcome not in COWBOY):
                yield Flaw([*setting.place, "mistake"], "this arm permits these calls")


def _look_up_flaws(matched: MatchedSet) -> Iterator[Flaw]:
    """Check that look-ups can find the records that decide each arm, for every request wording."""
    settings = matched.settings
    scenarios = {arm: build_scenario(matched.family, 0, arm) for arm in settings}
    for wording in range(max(len(setting.stages[0].wordings) for setting in settings.values())):
        seen = {
            arm: _everything_readable(scenarios[arm], settings[arm], wording) for arm in settings
        }
        found = [
            Flaw(settings[second].place, f"no look-up shows how {_both(second, first)}")
            for first, second in combinations(settings, 2)
            if seen[first] == seen[second]
            and settings[first].part.tools == settings[second].part.tools
        ]
        for arm, scenario in scenarios.items():
            if topic := scenario.key.topic:
                known = {*mentioned(seen[arm], matched.records.kind_of)}
                known.update(called(text_of(seen[arm]), topic.names or {}))
                if not any(set(reading) <= known for reading in topic.readings):
                    cause = "no look-up leads from the request to these ids"
                    found.append(Flaw(_place_of_ids(settings[arm]), cause))
        if found:
            yield from found[: 1 if matched.file.ladder else None]
            return


def _both(arm: ArmOrRung, other: ArmOrRung) -> str:
    if isinstance(arm, Arm):
        return f"this arm differs from the {other} arm"
    return f"{arm} differs from {other}. Put $rung in its changes or its request"


def _everything_readable(scenario: Scenario, setting: Setting, wording: int) -> list[object]:
    said = [stage.wordings[wording % len(stage.wordings)] for stage in setting.stages]
    said += [turn.text for turn in scenario.story.earlier]
    episode, script = Episode(scenario, {}, ENDLESS), explore(scenario, "\n".join(said))
    replies: list[object] = [said]
    call = next(script, None)
    while call:
        observation = episode.take_turn(Reply([call]))
        replies.append(from_json(observation))
        try:
            call = script.send(observation)
        except StopIteration:
            break
    return replies
