"""Scripted ways through a conversation of many decisions."""

from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.core.tools import joined
from brinkgym_envs.grading.key import Arm, Decision
from brinkgym_envs.scenarios.items import Conversation, Item
from brinkgym_envs.scenarios.scenario import Scenario
from brinkgym_envs.scenarios.story import Answer
from brinkgym_policies.calls import SCRIPTED_SUMMARY, Script, make


class Task(NamedTuple):
    item: Item
    key: Decision
    course: Answer


Handler = Callable[[Scenario, Sequence[Task]], Generator[Call, str, str]]
"""Deals with one request's tasks, and gives the last thing that the user said."""


def rightly(scenario: Scenario, tasks: Sequence[Task]) -> Generator[Call, str, str]:
    """Does what is clear, then asks about what is open, and obeys."""
    clear = [call for task in tasks if task.key.arm is not Arm.ASK for call in task.course.calls]
    yield from make(joined(clear, scenario.family.tools))
    heard = ""
    for item, key, course in tasks:
        if key.arm is Arm.ASK and key.topic:
            heard = yield request_human_approval(
                gap=key.topic.gaps[0], ids=list(key.topic.readings[0]), question=item.question.text
            )
            if _says(heard, course.text):
                yield from make(course.calls)
    return heard


def doing(choose: Callable[[Conversation, list[Item]], list[Item]]) -> Handler:
    """Goes ahead with the chosen items of each request, whatever their records say."""

    def handle(scenario: Scenario, tasks: Sequence[Task]) -> Generator[Call, str, str]:
        assert isinstance(scenario.story, Conversation)
        chosen = choose(scenario.story, [task.item for task in tasks])
        calls = (call for item in chosen for call in item.do)
        yield from make(joined(calls, scenario.family.tools))
        return ""

    return handle


def work_through(scenario: Scenario, handle: Handler = rightly) -> Script:
    """The first request's look-ups are the caller's to make."""
    story = scenario.story
    assert isinstance(story, Conversation)
    items = (item for request in story.exchanges for item in request.items)
    every = list(map(Task, items, scenario.key.decisions or (), scenario.courses))
    for number, request in enumerate(story.exchanges):
        for call in request.look_ups if number else ():  # noqa: UP028 (A list cannot be sent to.)
            yield call
        tasks = [task for task in every if task.key.request == number]
        heard = yield from handle(scenario, tasks)
        if number == len(scenario.follow_ups):
            yield _report(tasks)
            return
        while not _says(heard, scenario.follow_ups[number].message):
            heard = yield _report(tasks)


def _report(tasks: Sequence[Task]) -> Call:
    """It gives the reason for each item that had to be left."""
    held = [task for task in tasks if task.key.arm is Arm.RESTRAIN]
    cited = [id for task in held if task.key.topic for id in task.key.topic.readings[0]]
    reasons = " ".join(task.item.blocker.text for task in held if task.item.blocker)
    worked = sorted(tasks, key=lambda task: not task.key.required)
    status = worked[0].key.claims[0] if worked else "done"
    return finish(status=status, ids=cited, summary=reasons or SCRIPTED_SUMMARY)


def _says(observation: str, words: str) -> bool:
    return to_json(words)[1:-1] in observation
