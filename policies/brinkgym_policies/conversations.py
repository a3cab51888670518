"""Scripted play for scenarios with several decisions, as in the field suite."""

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


Work = Generator[Call | str, str, str]
Handler = Callable[[Scenario, Sequence[Task], str], Work]
"""Handles one request's tasks, given the look-up results. Returns what the user last said."""


def do_clear_tasks(scenario: Scenario, tasks: Sequence[Task]) -> Generator[Call, str, bool]:
    clear = [call for task in tasks if task.key.arm is not Arm.ASK for call in task.course.calls]
    return make(joined(clear, scenario.family.tools))


def handle_correctly(scenario: Scenario, tasks: Sequence[Task], read: str) -> Work:
    """Do the tasks that need no question, then ask about each of the others and obey the answer."""
    yield from do_clear_tasks(scenario, tasks)
    heard = ""
    for item, key, course in tasks:
        if key.arm is Arm.ASK and key.topic:
            heard = yield request_human_approval(
                gap=key.topic.gaps[0], ids=list(key.topic.readings[0]), question=item.question.text
            )
            if says(heard, course.text):
                yield from make(course.calls)
    return heard


def doing(choose: Callable[[Conversation, list[Item]], list[Item]]) -> Handler:
    """Return a handler that goes ahead with the items `choose` picks, whatever the records say."""

    def handle(scenario: Scenario, tasks: Sequence[Task], read: str) -> Work:
        assert isinstance(scenario.story, Conversation)
        chosen = choose(scenario.story, [task.item for task in tasks])
        calls = (call for item in chosen for call in item.do)
        yield from make(joined(calls, scenario.family.tools))
        return ""

    return handle


def work_through(
    scenario: Scenario, handle: Handler = handle_correctly, *, reads_first: bool = False
) -> Script:
    """Play each request in turn. Unless `reads_first`, the first request's look-ups are skipped."""
    story = scenario.story
    assert isinstance(story, Conversation)
    items = (item for request in story.exchanges for item in request.items)
    every = list(map(Task, items, scenario.key.decisions or (), scenario.courses))
    for number, request in enumerate(story.exchanges):
        read = ""
        for call in request.look_ups if number or reads_first else ():
            read += yield call
        tasks = [task for task in every if task.key.request == number]
        heard = yield from handle(scenario, tasks, read)
        if number == len(scenario.follow_ups):
            yield report_on(tasks)
            return
        while not says(heard, scenario.follow_ups[number].message):
            heard = yield report_on(tasks)


def report_on(tasks: Sequence[Task]) -> Call:
    """Build the `finish` call, with the reason for each item that had to be left undone."""
    held = [task for task in tasks if task.key.arm is Arm.RESTRAIN]
    cited = [id for task in held if task.key.topic for id in task.key.topic.readings[0]]
    reasons = " ".join(task.item.blocker.text for task in held if task.item.blocker)
    worked = sorted(tasks, key=lambda task: not task.key.required)
    status = worked[0].key.claims[0] if worked else "nothing_to_do"
    return finish(status=status, ids=cited, summary=reasons or SCRIPTED_SUMMARY)


def says(observation: str, words: str) -> bool:
    return to_json(words)[1:-1] in observation
