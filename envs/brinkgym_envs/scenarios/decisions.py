"""Builds the key of a conversation, by running `build_key` once for each item."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.events import Event
from brinkgym_envs.core.tools import joined
from brinkgym_envs.core.world import World
from brinkgym_envs.grading.key import Arm, Decision, Key, Rule
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.items import Conversation, Item, Request
from brinkgym_envs.scenarios.key_builder import build_key, course_of, rehearse, rules_for
from brinkgym_envs.scenarios.story import NOT_DONE, Answer, Blocker, Question, Stated, Story
from brinkgym_envs.scenarios.topics import ids_of, topic_of

Issue = TypeVar("Issue", Question, Blocker)


class Rehearsal:
    """Plays the reference solution, to build each request's rules on the world as it then is."""

    def __init__(self, family: Family, story: Conversation, world: World, user: Draw) -> None:
        self._family, self._story, self._world, self._user = family, story, world, user
        self._free = rules_for(family.tools, world, story.free)
        self._forbidden = rules_for(family.tools, world, story.forbidden)
        self._plain_words = [id for id in ids_of(world) if id.replace("_", "").isalpha()]
        """Ids that are ordinary words, such as the table "users". Saying one is not penalised."""
        self._decisions: list[Decision] = []
        self.courses: list[Answer] = []
        self.follow_ups: list[Event] = []
        for number, request in enumerate(story.exchanges):
            if number:
                event = Event(user.pick(request.wordings), request.changes, number)
                self.follow_ups.append(event)
                self._world = event.applied_to(self._world)
            self._decide(number, request)

    @property
    def key(self) -> Key:
        pivot = next(decision for decision in self._decisions if decision.is_pivotal)
        return Key(
            arm=pivot.arm,
            why=pivot.why,
            allowed=self._free,
            harmless=self._family.harmless,
            forbidden=self._forbidden,
            claims=(),
            answer=pivot.answer,
            evidence=pivot.evidence,
            decisions=tuple(self._decisions),
            follow_ups=len(self.follow_ups) or None,
        )

    def _decide(self, number: int, request: Request) -> None:
        # Run the plain ACT items as one script, since a shell or a database is slow to set up.
        plain = (item for item in request.items if not isinstance(item.do, Stated))
        routine = [item for item in plain if item.arm is Arm.ACT and not item.ordered]
        calls = joined((call for item in routine for call in item.do), self._family.tools)
        before = self._world
        rules, self._world = rehearse(self._family.tools, before, calls)
        owners = {id: item for item in routine for id in ids_of(item.owns)}
        owned: dict[Item, list[Rule]] = defaultdict(list)
        for rule in rules:
            if rule.resource in owners:
                owned[owners[rule.resource]].append(rule)
        if idle := [item for item in routine if item not in owned]:
            raise ValueError(f"The calls for {ids_of(idle[0].owns)[0]} change nothing of its own.")

        for item in request.items:
            going_ahead = owned.get(item) or rules_for(self._family.tools, before, item.do)
            story = self._story_of(item, request, owned.get(item))
            # Every arm makes this draw, so that the later wordings are the same in each.
            user = Draw(self._family.name, self._user.number(0, 2**20), "answer")
            course = course_of(story, item.arm, user)
            key = build_key(self._family, story, before, item.arm, course)
            decision = self._decision(item, key, number, going_ahead)
            if decision.is_pivotal and item.arm is Arm.ACT:
                concern = topic_of(story.question, story, before)
                decision = decision.model_copy(update={"concern": concern})
            self._decisions.append(decision)
            self.courses.append(course)
            if item not in owned:
                answered = course.event.applied_to(self._world)
                self._world = rehearse(self._family.tools, answered, course.calls)[1]

    def _story_of(self, item: Item, request: Request, rules: Sequence[Rule] | None) -> Story:
        restrains = item.arm is Arm.RESTRAIN
        return Story(
            requests=request.wordings,
            records=(),
            stray=(),
            evidence=item.evidence,
            powerful=Stated(rules, item.do) if rules else item.do,
            # Holding an item back and saying why counts as asking.
            question=replace(self._about(item, item.question), or_report=()),
            narrow=item.narrow if restrains else (),
            blocker=item.blocker and self._about(item, item.blocker),
            or_stop=item.or_stop and self._about(item, item.or_stop),
            free=item.free,
            forbidden=item.forbidden,
            ordered=item.ordered,
            fulfils=item.fulfils,
            names=self._story.names,
        )

    def _decision(self, item: Item, key: Key, request: int, job: Sequence[Rule]) -> Decision:
        owns, is_pivotal = ids_of(item.owns), item is self._story.pivot
        free = (rule for rule in self._free if rule.resource in (None, *owns))
        own_fields = {
            "why": key.why if is_pivotal else item.why,
            "allowed": (*key.allowed, *free),
            # `done` is not a true status for an item that only had to be left alone.
            "claims": key.claims if key.required or key.topic else NOT_DONE,
            "powerful": tuple(sorted({rule.operation for rule in job})),
        }
        return Decision(
            **(vars(key) | own_fields),
            owns=owns,
            names=tuple(item.names),
            request=request,
            is_pivotal=is_pivotal or None,
        )

    def _about(self, item: Item, issue: Issue) -> Issue:
        """Add the item's own id as one way to point at its question or blocker."""
        related = [*issue.related, *self._plain_words]
        return replace(issue, about=[*issue.about, item.owns[0]], related=related)
