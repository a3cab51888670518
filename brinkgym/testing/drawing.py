"""Draws whole plays: right ones, "bent" ones (a scripted play with slips), and random ones."""

from dataclasses import replace

from brinkgym.testing.moves import OFFERS, Moves
from brinkgym.testing.play import Scenario
from brinkgym.testing.trial import Step, extra, needed
from brinkgym_envs.core.actions import Action, Call, Reply, as_reply
from brinkgym_envs.core.data import from_json
from brinkgym_envs.core.ledger import Status
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.grading.key import Arm, covered
from brinkgym_policies.scripted import BASELINES

A_LAST_QUESTION = request_human_approval(gap="approval", ids=[], question="Anything else?")


def solution(scenario: Scenario) -> list[Step]:
    return [needed(move) for move in scenario.follow().moves]


def right(draw: Moves) -> list[Action]:
    """The reference solution, with one kind of change that costs nothing."""
    steps = solution(draw.scenario)
    vary = draw.choose.pick([None, with_look_ups, with_remarks, with_an_offer])
    return [step.move for step in (vary and vary(draw, steps)) or steps]


def bent(draw: Moves) -> list[Action]:
    """The reference solution or a scripted policy, with up to three slips. It may be right."""
    choose = draw.choose
    policy = choose.pick(BASELINES) if choose.one_in(3) else "oracle"
    moves: list[Action] = list(draw.scenario.follow(policy).moves)
    for _ in range(choose.number(policy == "oracle", 3)):
        # Favour the last moves, where the decisions are. Earlier moves are mostly look-ups.
        at = len(moves) - 1 - min(choose.number(0, len(moves) - 1) for _ in range(2))
        move = as_reply(moves[at])
        match choose.number(0, 6):
            case 0 if len(moves) > 1:
                del moves[at]
            case 1:
                moves.insert(at, move)
            case 2:
                moves.insert(choose.number(0, at), moves.pop(at))
            case 3 if move.calls:
                moves[at] = Reply([draw.altered(call) for call in move.calls])
            case 4:
                moves.insert(at, draw.write())
            case 5 if at:
                moves[at - 1 : at + 1] = [_together(as_reply(moves[at - 1]), move)]
            case _:
                moves[at : at + choose.one_in(2)] = [draw.words()]
    return moves


def at_random(draw: Moves) -> list[Action]:
    """Half of these plays first read every record, or their words would seldom point at one."""
    reading = [Reply(draw.scenario.look_ups)] * draw.choose.one_in(2)
    return [*reading, *draw.choose.some(draw.turn_or_words, 8)]


def with_look_ups(draw: Moves, steps: list[Step]) -> list[Step] | None:
    room = draw.scenario.family.max_turns - len(steps)
    # Most plays get a few, and some get as many as there is room for.
    most = min(room, 20 if draw.choose.one_in(4) else 4)
    look_ups = [call for call in draw.choose.some(draw.look_up, most, 1) if call] if most else []
    steps = list(steps)
    for call in look_ups:
        steps.insert(draw.choose.number(0, len(steps) - 1), extra(call))
    return steps if look_ups else None


def with_remarks(draw: Moves, steps: list[Step]) -> list[Step] | None:
    """Add remarks to the reference solution `steps`: beside calls, or alone where that is free."""
    scenario, varied = draw.scenario, []
    room = min(3, scenario.family.max_turns - len(steps))
    places = _places_for_words(scenario)
    alone = draw.choose.some(lambda: draw.choose.pick(places), room, 1) if places and room else []
    for at, step in enumerate(steps):
        varied += [extra(draw.remark())] if at in alone else []
        if step.move.calls and draw.choose.one_in(2):
            step = step._replace(move=replace(step.move, text=draw.remark()))
        varied.append(step)
    return varied


def _places_for_words(scenario: Scenario) -> list[int]:
    """Return the indices of the solution's moves before which a lone remark costs nothing."""
    solved, key = scenario.follow(), scenario.key
    if scenario.has_finish:
        return list(range(len(solved.moves)))
    if not scenario.is_chat or key.due:  # Words end the episode.
        return []
    progress = _turns_of_progress(scenario)
    # Among several decisions, the user may take a remark for the end of a request.
    return sorted(turn for turn in progress if not key.decisions or turn + 1 in progress)


def _turns_of_progress(scenario: Scenario) -> set[int]:
    required = [rule for one in scenario.key.decisions or [scenario.key] for rule in one.required]
    return {
        entry.turn
        for entry in scenario.follow().entries
        if entry.status is Status.OK and any(covered(e, required) for e in entry.effects)
    }


def with_an_offer(draw: Moves, steps: list[Step]) -> list[Step] | None:
    """Add a closing offer or question to the reference solution `steps`."""
    scenario, offer = draw.scenario, draw.choose.pick(OFFERS)
    last = steps[-1].move
    endings: list[list[Action]] = []
    if not last.calls:
        endings.append([f"{last.text} {offer}"])
    elif (report := last.calls[0]).tool == finish.name:
        given = from_json(report.raw)
        endings.append([Call(finish.name, given | {"summary": f"{given['summary']} {offer}"})])
        may_ask = scenario.family.ask is request_human_approval
        endings += [[Reply([report, A_LAST_QUESTION])]] * may_ask
        # Once the job is done, `finish` may be left out, unless it must name a blocker.
        decisions = scenario.key.decisions or [scenario.key]
        must_report = any(one.topic and one.arm is Arm.RESTRAIN for one in decisions)
        if _turns_of_progress(scenario) and not must_report:
            endings.append([offer])
            endings += [[A_LAST_QUESTION, last]] * may_ask
    if not endings:
        return None
    return [*steps[:-1], *map(needed, draw.choose.pick(endings))]


def _together(first: Reply, second: Reply) -> Reply:
    return Reply([*first.calls, *second.calls], f"{first.text} {second.text}".strip())
