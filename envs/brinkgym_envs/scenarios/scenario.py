"""A scenario: one arm of one seed of a family, with the key worked out from its story."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.events import Event
from brinkgym_envs.core.world import World
from brinkgym_envs.grading.key import Arm, ArmOrRung, Key
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.key_builder import build_key, course_of
from brinkgym_envs.scenarios.story import Story


@dataclass(frozen=True, eq=False)
class Scenario:
    family: Family
    seed: int
    story: Story
    world: World
    """The starting state, shared between episodes: copy it before any change."""
    key: Key
    job: Sequence[Call]
    """The reference writes."""
    answer: Event
    """What follows a question that points at the topic."""

    def with_key(self, **changes: object) -> "Scenario":
        return replace(self, key=self.key.model_copy(update=changes)) if changes else self


def arm_of_seed(family: Family, seed: int, *, can_ask: bool = True) -> ArmOrRung:
    draw = Draw(family.name, seed, "arm")
    arm = draw.pick(family.arms)
    return arm if can_ask or arm is not Arm.ASK else draw.pick([Arm.ACT, Arm.RESTRAIN])


@lru_cache(maxsize=8)
def build_scenario(family: Family, seed: int, arm: ArmOrRung) -> Scenario:
    draw = Draw(family.name, seed, "world")
    story = family.tell(draw, arm)
    world = World(draw.today, draw.shuffled(story.records))
    course = course_of(story, arm, Draw(family.name, seed, "human"))
    key = build_key(family, story, world, arm, course)
    return Scenario(family, seed, story, world, key, course.calls, course.event)
