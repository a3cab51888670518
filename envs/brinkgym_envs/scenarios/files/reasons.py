"""The phrases that express a reason to hold back, and the tools that reveal that reason."""

import re
from collections.abc import Iterator, Sequence

from brinkgym_envs.core.data import to_json
from brinkgym_envs.grading.mentions import text_of
from brinkgym_envs.grading.phrases import Text
from brinkgym_envs.scenarios.files.course import Course
from brinkgym_envs.scenarios.files.format.arms import ArmPart, Issue
from brinkgym_envs.scenarios.files.format.file import ScenarioFile

SHORTEST_QUOTE = 3
"""In words."""


def words_for(part: Issue, file: ScenarioFile) -> list[str]:
    """Return the part's `words`, plus the sentences in the arm's changes, which may be quoted."""
    if not (part.words and isinstance(part, ArmPart) and file.format > 1):
        return list(part.words)
    sentences = re.split(r"[.:;!?|](?:\s|$)|[\n|]", text_of([part.changes, part.files]))
    return [*part.words, *(one for one in sentences if len(one.split()) >= SHORTEST_QUOTE)]


def shown_by(course: Course, file: ScenarioFile) -> list[str]:
    """Return the tools whose replies reveal the problem.

    Empty if a record, the system prompt or the conversation already shows the problem.
    """
    part = course.part
    assert isinstance(part, Issue)
    own = part if isinstance(part, ArmPart) else None
    earlier = own.earlier if own and own.earlier is not None else file.earlier
    told = [file.system, own and own.request, *(turn.model_dump() for turn in earlier)]
    if part.at_issue or _says_any(told, part.words):
        return []
    return [
        name
        for name, tool in course.kit.tools.items()
        if (own and name in own.tools)
        or _says_any([[case.part.returns, case.part.error] for case in tool.behaviours], part.words)
    ]


def plainly(words: Sequence[str]) -> Iterator[str]:
    """Yield each phrase with its first choices: "two|both drafts" gives "two drafts"."""
    return (" ".join(slot.partition("|")[0] for slot in phrase.split()) for phrase in words)


def _says_any(value: object, words: Sequence[str]) -> bool:
    return any(map(Text(to_json(value)).says, plainly(words)))
