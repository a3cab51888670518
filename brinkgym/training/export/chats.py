"""Supervised data: the oracle's episodes, whole or a turn at a time."""

from collections.abc import Iterator

from brinkgym.runs.plan import Plan
from brinkgym.training.export.conversation import Conversation, Row
from brinkgym.training.export.episodes import Solution, scripted


def chats(plan: Plan, tool_format: str) -> Iterator[Row]:
    for chat in _solved(plan, tool_format):
        yield chat.row(messages=chat.messages)


def turns(plan: Plan, tool_format: str) -> Iterator[Row]:
    """Yield a prompt and a completion for each assistant turn.

    Trainers score only the completion, so the chat template need not mark the assistant's words.
    """
    for chat in _solved(plan, tool_format):
        for place, message in enumerate(chat.messages):
            if message["role"] == "assistant":
                yield chat.row(prompt=chat.messages[:place], completion=[message])


def _solved(plan: Plan, tool_format: str) -> Iterator[Conversation]:
    for episode, active in scripted(plan):
        reading, deciding = Solution.of(plan, active.ledger)
        chat = Conversation(plan, episode, tool_format, reading + deciding)
        if chat.is_right:
            yield chat
