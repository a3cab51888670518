"""Builds the `Topic` that tests whether a message is about a story's question or blocker."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache
from itertools import product

from pydantic import BaseModel

from brinkgym_envs.core.protocol import GAPS
from brinkgym_envs.core.world import World
from brinkgym_envs.grading.match import whole
from brinkgym_envs.grading.mentions import called, take_ids
from brinkgym_envs.grading.phrases import Text
from brinkgym_envs.grading.topic import Topic
from brinkgym_envs.scenarios.story import Blocker, Question, Ref, Story, Word

MOST_WORDS_IN_A_VALUE = 4
SMALLEST_DISTINCTIVE_NUMBER = 10
EVERYDAY = {
    "all", "any", "approved", "confirmed", "current", "done", "error", "failed", "false", "new",
    "none", "not", "now", "open", "other", "ready", "requested", "true", "unknown", "user", "yes",
}  # fmt: skip
"""Values too common to identify a record, since a message may contain them by chance."""


def topic_of(issue: Question | Blocker, story: Story, world: World) -> Topic:
    readings = [ids_of(one if isinstance(one, tuple) else [one]) for one in issue.about]
    related, records = ids_of(issue.related), ids_of(world)
    at_issue = {id for reading in readings for id in reading}
    wordings = "\n".join([str(world.today), *story.requests])
    names = dict(_unambiguous_names(story.names, at_issue))
    obvious = ids_of(issue.obvious) if isinstance(issue, Blocker) else ()
    given_away = "\n".join([wordings, *called(wordings, names), *obvious])
    requested, request = take_ids(given_away, records)[0], Text(wordings)

    # Ignore values of records that the request names: any summary of the task would quote them.
    routine = set(requested if issue.words else ())
    elsewhere = routine.union(set(records) - at_issue - set(related))
    commonplace = {*EVERYDAY, *records, *_values(r for r in world if r.id in elsewhere)}

    def news(phrases: Iterable[str]) -> tuple[str, ...]:
        return tuple(phrase for phrase in dict.fromkeys(phrases) if not request.says(phrase))

    values = {
        record.id: news(value for value in _values([record]) if value not in commonplace)
        for record in world
        if record.id in at_issue
    }
    return Topic(
        gaps=tuple(issue.gaps) if isinstance(issue, Question) else GAPS,
        readings=tuple(readings),
        related=related,
        words=news(word for given in issue.words for word in _phrases(given))
        if issue.words
        else None,
        values={id: found for id, found in values.items() if found},
        requested=tuple(requested),
        records=records,
        names=names or None,
        shown_by=tuple(issue.shown_by) or None,
    )


def _unambiguous_names(
    names: Mapping[str, Sequence[str]], at_issue: set[str]
) -> Iterator[tuple[str, str]]:
    """Yield (name, id) pairs. A shared name is kept only if just one holder is in `at_issue`."""
    for name, holders in names.items():
        if len(meant := [id for id in holders if id in at_issue] or holders) == 1:
            yield name, meant[0]


def ids_of(refs: Iterable[Ref]) -> tuple[str, ...]:
    return tuple(ref if isinstance(ref, str) else ref.id for ref in refs)


def _values(holders: Iterable[object]) -> Iterator[str]:
    """Yield the dates, short texts and larger numbers in the holders, at any depth."""
    for value in holders:
        if isinstance(value, str):
            if len(value) > 2 and value.count(" ") < MOST_WORDS_IN_A_VALUE:
                yield from _spelt(value)
        elif isinstance(value, int | float):
            if abs(value) >= SMALLEST_DISTINCTIVE_NUMBER:
                yield from _spelt(value)
        elif isinstance(value, date):
            yield from _spelt(value)
        elif isinstance(value, list | tuple | dict):
            yield from _values(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, BaseModel):
            yield from _values([*vars(value).values(), value.model_extra])


@lru_cache(maxsize=4096)
def _phrases(word: Word) -> list[str]:
    """Spell out each choice: "two|both drafts" is "two drafts" and "both drafts"."""
    if not isinstance(word, str) or "|" not in word:
        return _spelt(word)
    return [" ".join(words) for words in product(*(slot.split("|") for slot in word.split()))]


def _spelt(value: object) -> list[str]:
    """Return the ways a message may write a value. Any one word of a proper name is enough."""
    if isinstance(value, datetime):
        return [str(value.date()), f"{value:%H:%M}"]
    words = str(whole(value)).split()
    if words[1:] and all(word.istitle() for word in words):
        return [word.strip(",") for word in words if len(word) > 3] or [str(value)]
    return [" ".join(words)]
