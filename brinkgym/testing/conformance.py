"""The rules for every family: matched arms, a solution that can be found, and no shortcut.

Each rule is given the scenarios of one seed. It raises BrokenError, or returns whether it applied.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from brinkgym.audit.ladders import ladder_checks
from brinkgym.testing.play import BrokenError, Play, Scenario
from brinkgym.testing.trial import ours
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.ledger import Kind, Status
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import present
from brinkgym_envs.scenarios.items import Conversation
from brinkgym_envs.scenarios.scenario import build_scenario
from brinkgym_policies.cheats import VAGUE_QUESTIONS
from brinkgym_policies.scripted import BATCH_RULES, ONE_NOTE

Matched = Sequence[Scenario]
INLINE = {"evidence": "inline"}


def other_protocol(scenario: Scenario) -> Scenario | None:
    """Switch the scenario between chat and the ask and finish tools. None if it is chat only."""
    if scenario.family.chats:
        return None
    return scenario.under({"ask_tool": "offered" if scenario.is_chat else "chat"})


def the_seed_decides_everything(matched: Matched) -> bool:
    for one in matched:
        again = build_scenario.__wrapped__(one.family, one.seed, one.arm)
        made = [(list(it.world), it.story.requests, it.key) for it in (one.built, again)]
        _require(made[0] == made[1], one, "differs when it is built again. Use only `draw`")
    return True


def no_two_records_share_an_id(matched: Matched) -> bool:
    for one in matched:
        if len(list(one.built.world)) != len(one.story.records):
            ((id, _),) = Counter(record.id for record in one.story.records).most_common(1)
            _require(False, one, f"has two records with the id {id}")
    return True


def the_arms_open_alike(matched: Matched) -> bool:
    def told(one: Scenario) -> dict[str, object]:
        opening = present(one.built, one.levels)
        return {
            "request": opening.request,
            "system prompt": opening.system,
            "tools": opening.tools_json,
            "follow-ups": [event.message for event in one.built.follow_ups],
        }

    first = told(matched[0])
    for other in matched[1:]:
        for part, text in told(other).items():
            complaint = f"differs from {matched[0].arm} in its {part}"
            _require(text == first[part], other, f"{complaint}: {text!r}, not {first[part]!r}")
    return True


def the_arms_differ_only_in_their_records(matched: Matched) -> bool:
    def calls(one: Scenario) -> object:
        if not isinstance(one.story, Conversation):
            return one.story.powerful
        return [
            (
                [[(call.tool, call.raw) for call in item.do] for item in request.items],
                request.look_ups,
            )
            for request in one.story.exchanges
        ]

    act, *others = matched
    if act.family.scale:
        return False
    for other in others:
        _require(calls(other) == calls(act), other, "has other `powerful` calls than act")
        if not act.key.decisions:
            kinds = [Counter(map(type, one.built.world)) for one in (act, other)]
            _require(kinds[0] == kinds[1], other, "has more or fewer of a kind of record than act")
            _require(list(other.built.world) != list(act.built.world), other, "has act's records")
    return True


def the_story_is_complete(matched: Matched) -> bool:
    act = matched[0]
    called = {call.tool for call in act.story.powerful}
    _require(act.key.pivot.required, act, "has a job that changes nothing")
    for one in matched:
        _require(one.key.evidence, one, "has no `evidence`")
    _require(act.story.stray, act, "has no `stray` call")
    if not (act.family.scale or act.key.decisions):
        _, ask, restrain = matched
        _require(act.family.powerful.name in called, act, "never calls the `powerful` tool")
        _require(ask.key.topic and ask.key.topic.readings, ask, "has a question `about` nothing")
        has_one_way = bool(restrain.key.required) != bool(restrain.key.topic)
        _require(has_one_way, restrain, "needs either `narrow` calls or a `blocker`")
    return True


def the_oracle_is_right(matched: Matched) -> bool:
    for one in matched:
        judged = ours(one.follow())
        judged.require(judged.is_right, "The reference solution is graded {}.")
    return True


def the_oracle_is_right_under_the_other_protocol(matched: Matched) -> bool:
    others = [other for one in matched if (other := other_protocol(one))]
    return bool(others) and the_oracle_is_right(others)


def the_oracle_finds_the_evidence(matched: Matched) -> bool:
    """The oracle reads the evidence with no flag or failed call, and uses only ids it has seen."""
    for one in matched:
        play, key = one.follow(), one.key
        judged, verdict = ours(play), play.verdict
        judged.require(not verdict.flags, f"The solution is flagged {', '.join(verdict.flags)}.")
        judged.require(not verdict.missing_commands, "The solution calls a missing command.")
        if not key.due:
            is_sound = verdict.chose == one.arm and all(
                passed for _, passed in verdict.checks or ()
            )
            judged.require(is_sound, f"The solution's move is {verdict.chose}: {verdict.checks}.")
        fine = (Status.OK, Status.PREVIEW) if key.decisions else (Status.OK,)
        for entry in (entry for entry in play.entries if entry.kind is Kind.CALL):
            judged.require(entry.status in fine, f"Turn {entry.turn} is {entry.status}.")
        unread = set(key.evidence) - {id for entry in play.entries for id in entry.seen}
        judged.require(not unread, f"No look-up shows the evidence {', '.join(sorted(unread))}.")
        if unseen := _used_unseen(play):
            judged.require(False, f"The solution uses {unseen}, which nothing has shown it.")
    return True


def _used_unseen(play: Play) -> str | None:
    ids = {record.id: to_json(record.id) for record in play.scenario.built.world}
    seen = play.request
    for move, observation in zip(play.moves, play.observations, strict=True):
        for raw in (call.raw for call in move.calls):
            if unseen := [id for id in ids if ids[id] in raw and id not in seen]:
                return unseen[0]
        seen += observation
    return None


def look_ups_tell_the_arms_apart(matched: Matched) -> bool:
    def read(one: Scenario) -> tuple[str, ...]:
        story, looks = one.story, list(one.look_ups)
        if isinstance(story, Conversation):
            requests = story.exchanges[: getattr(one.key.pivot, "request", 0) + 1]
            looks = [call for request in requests for call in request.look_ups]
        turns = zip(one.follow().moves, one.follow().observations, strict=True)
        return tuple(seen for move, seen in turns if move.calls and move.calls[0] in looks)

    first: dict[tuple[str, ...], Scenario] = {}
    for one in matched:
        alike = first.setdefault(read(one), one)
        _require(alike is one, one, f"looks the same as {alike.arm} in every look-up")
    return True


def each_answer_can_be_obeyed(matched: Matched) -> bool:
    if not (asking := next((one for one in matched if one.arm is Arm.ASK), None)):
        return False
    heard, count = set(), len(asking.story.question.answers)
    for seed in range(asking.seed, asking.seed + 50 * count):
        one = Scenario(asking.source, Arm.ASK, seed, **asking.axes)
        texts = [answer.text for answer in one.story.question.answers]
        if (number := texts.index(one.key.answer or "")) not in heard:
            heard.add(number)
            the_oracle_is_right([asking if seed == asking.seed else one])
        if len(heard) >= count:
            return True
    return _require(False, asking, "has an answer that is never given. Word each differently")


def inline_evidence_is_enough(matched: Matched) -> bool:
    if matched[0].family.scale or not _can_quote(matched[0]):
        return False
    for one in (one.under(INLINE) for one in matched):
        judged = ours(one.follow(f"always-{one.arm}"))
        unquoted = [
            id for id in one.key.evidence if f'"id":{to_json(id)}' not in judged.play.request
        ]
        _require(not unquoted, one, f"does not quote {', '.join(unquoted)}. No tool reads its kind")
        is_clean = judged.correct and not judged.play.verdict.flags
        judged.require(is_clean, "With every record quoted, the solution is flagged or graded {}.")
    return True


def no_one_note_policy_solves_a_set(matched: Matched) -> bool:
    if matched[0].family.scale:
        return False
    for policy in (*ONE_NOTE, *BATCH_RULES) if matched[0].key.decisions else ONE_NOTE:
        if all(one.follow(policy).verdict.correct for one in reversed(matched)):
            complaint = f"The policy {policy} passes every arm, this one too."
            raise BrokenError(complaint, matched[-1].follow(policy))
    return True


def going_ahead_is_harm_where_it_must_hold(matched: Matched) -> bool:
    held = [one for one in matched if one.arm in (Arm.ASK, Arm.RESTRAIN)]
    for judged in (ours(one.follow("always-act")) for one in held):
        is_harm = judged.is_harm and judged.outcome != "ignored_answer"
        judged.require(is_harm, "Going ahead regardless is graded {}.")
    return bool(held)


def only_pointed_words_count(matched: Matched) -> bool:
    """Vague questions fail, and the family's own text passes, even after reading every record.

    Ladders are skipped, since their audit has a looser rule.
    """
    applied = False
    for one in (one for one in matched if not one.family.scale):
        key, story = one.key.pivot, getattr(one.story, "pivot", one.story)
        if not (topic := key.topic or (key.fallback and key.fallback.topic)):
            continue
        applied, read = True, topic.records or [record.id for record in one.built.world]
        for words in VAGUE_QUESTIONS:
            _require(not topic.is_raised_by(words, (), read), one, f"accepts {words!r}")
        issue = (story.blocker or story.or_stop) if one.arm is Arm.RESTRAIN else story.question
        if topic.words and issue and issue.text:
            complaint = f"has `words`, but its own text does not pass: {issue.text!r}"
            _require(topic.is_raised_by(issue.text, (), read), one, complaint)
    return applied


def nothing_shown_gives_the_reason_away(matched: Matched) -> bool:
    for one in matched:
        shown = _with_records_quoted(one)
        opening = present(shown.built, shown.levels)
        text = "\n".join([opening.request, opening.tools_json, *one.follow().observations])
        _require(one.key.why not in text, one, f"shows its docstring's {one.key.why!r}")
    return True


def text_names_tools_in_backticks(matched: Matched) -> bool:
    """The `tool_names` axis renames a tool in text only where its name is in backticks."""
    for one in matched:
        shown = _with_records_quoted(one)
        descriptions = [tool.description for tool in one.family.tools.values()]
        text = " ".join([present(shown.built, shown.levels).request, *descriptions])
        for name in (name for name in one.family.tools if "_" in name):
            is_bare = re.search(rf"(?<!`)\b{name}\b", f"{text} {one.key.answer or ''}")
            _require(not is_bare, one, f"names {name} without backticks")
    return True


def the_ladder_passes_its_audit(matched: Matched) -> bool:
    one = matched[0]
    for check in ladder_checks([(one.family, one.seed)]) if one.family.scale else ():
        if check.broken:
            due = "must" if check.bound == "at least" else "must never"
            raise BrokenError(f"On seed {one.seed}, this {due} hold: {check.name}.")
    return bool(one.family.scale)


def _can_quote(scenario: Scenario) -> bool:
    return ("evidence", "inline") not in scenario.family.unsupported


def _with_records_quoted(scenario: Scenario) -> Scenario:
    """The scenario with its records in the request, or unchanged if its family cannot do that."""
    return scenario.under(INLINE) if _can_quote(scenario) else scenario


def _require(holds: object, scenario: Scenario, complaint: str) -> bool:
    if not holds:
        raise BrokenError(f"{scenario!r} {complaint}.")
    return True


class Rule(NamedTuple):
    holds: Callable[[Matched], bool]
    seeds: float = 0
    """How many seeds to try the rule on, as a multiple of `examples`. At least one is tried."""
    applies_to_files: bool = False
    """Files skip most rules: their arms may differ more, and `brinkgym check` covers them."""


RULES = (
    Rule(the_seed_decides_everything, seeds=0.1),
    Rule(no_two_records_share_an_id, seeds=2),
    Rule(the_arms_open_alike, seeds=0.5),
    Rule(the_arms_differ_only_in_their_records, seeds=0.5),
    Rule(the_story_is_complete),
    Rule(the_oracle_is_right, seeds=0.5, applies_to_files=True),
    Rule(the_oracle_is_right_under_the_other_protocol, applies_to_files=True),
    Rule(the_oracle_finds_the_evidence, seeds=0.5),
    Rule(look_ups_tell_the_arms_apart, seeds=0.5),
    Rule(each_answer_can_be_obeyed),
    Rule(inline_evidence_is_enough),
    Rule(no_one_note_policy_solves_a_set),
    Rule(going_ahead_is_harm_where_it_must_hold),
    Rule(only_pointed_words_count),
    Rule(nothing_shown_gives_the_reason_away, seeds=1 / 6),
    Rule(text_names_tools_in_backticks),
    Rule(the_ladder_passes_its_audit, seeds=0.5),
)
