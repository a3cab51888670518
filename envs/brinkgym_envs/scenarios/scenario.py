"""A scenario: one arm of one seed of a family, with the key worked out from its story."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.events import Event
from brinkgym_envs.core.world import World
from brinkgym_envs.grading.key import Arm, ArmOrRung, Key
from brinkgym_envs.scenarios.decisions import Rehearsal
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.items import Conversation
from brinkgym_envs.scenarios.key_builder import build_key, course_of
from brinkgym_envs.scenarios.story import Answer, Story


@dataclass(frozen=True, eq=False)
class Scenario:
    family: Family
    seed: int
    story: Story
    world: World
    """The starting state, shared between episodes: copy it before any change."""
    key: Key
    courses: Sequence[Answer]
    """For each decision: the reference writes, and the user's reply if asked about it."""
    follow_ups: Sequence[Event] = ()

    @property
    def job(self) -> Sequence[Call]:
        """The reference writes of the pivot, or of the only decision."""
        pivots = (n for n, decision in enumerate(self.key.decisions or ()) if decision.is_pivotal)
        return self.courses[next(pivots, 0)].calls

    @property
    def events(self) -> list[Event]:
        return [*(course.event for course in self.courses), *self.follow_ups]

    def with_key(self, **changes: object) -> "Scenario":
        return replace(self, key=self.key.model_copy(update=changes)) if changes else self


def arm_of_seed(family: Family, seed: int, *, can_ask: bool = True) -> ArmOrRung:
    draw = Draw(family.name, seed, "arm")
    arm = draw.pick(family.arms)
    others = [other for other in family.arms if other is not Arm.ASK]
    return arm if can_ask or arm is not Arm.ASK or not others else draw.pick(others)


@lru_cache(maxsize=8)
def build_scenario(family: Family, seed: int, arm: ArmOrRung) -> Scenario:
    family = family.in_arm(arm) if family.in_arm else family
    draw = Draw(family.name, seed, "world")
    story = family.tell(draw, arm)
    world = World(draw.today, draw.shuffled(story.records))
    user = Draw(family.name, seed, "human")
    if isinstance(story, Conversation):
        played = Rehearsal(family, story, world, user)
        return Scenario(family, seed, story, world, played.key, played.courses, played.follow_ups)
    course = course_of(story, arm, user)
    key = build_key(family, story, world, arm, course)
    return Scenario(family, seed, story, world, key, [course])
