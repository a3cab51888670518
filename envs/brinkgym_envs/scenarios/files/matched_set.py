"""Compiles a scenario file to a `Family`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from pydantic import ValidationError

from brinkgym_envs.core.data import explain
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.protocol import GAPS, MAX_QUESTIONS, MAX_TURNS
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.key import Arm, ArmOrRung, Rung
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.field import UNSUPPORTED
from brinkgym_envs.scenarios.files.format.arms import (
    ActPart,
    ArmPart,
    AskPart,
    RestrainPart,
    Variation,
)
from brinkgym_envs.scenarios.files.format.file import ScenarioFile
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.records import Records, known_at
from brinkgym_envs.scenarios.files.setting import Setting
from brinkgym_envs.scenarios.files.stories import Stories
from brinkgym_envs.scenarios.files.toolbox import Toolbox
from brinkgym_envs.scenarios.ladder import MECHANISM
from brinkgym_envs.scenarios.story import Story

GATE, INLINE = ("mode", "gate"), ("evidence", "inline")
TURNS_WITH_SCRIPTS = 40


@cache
def compiled(content: str) -> "MatchedSet":
    """Compile a scenario file from its JSON form, which is what a run's plan stores."""
    return MatchedSet(ScenarioFile.model_validate_json(content), content)


class MatchedSet:
    def __init__(self, file: ScenarioFile, content: str) -> None:
        file.check_shape()
        self.file, self._content = file, content
        self.records = Records(file)
        self.toolbox = Toolbox(file, self.records)
        self.settings = {arm: self._setting(arm, *given) for arm, given in _stated(file)}
        """Only the arms or rungs that the file defines."""
        for setting in self.settings.values():
            setting.check_names()
        kinds = self.records.kind_of
        for key in file.names:
            known_at(["names", key], key, {*kinds.values(), *kinds}, "kind of record or id")
        place = next(iter(self.settings.values())).place
        self._every: dict[ArmOrRung, Setting] = {
            arm: self.settings.get(arm) or self._setting(arm, _placeholder_arm(file, arm), place)
            for arm in (Rung if file.ladder else Arm)
        }
        self.stories = Stories(file, self.records, self._every)

    @cached_property
    def family(self) -> Family:
        """The compiled family. Use it only after `flaws` has found nothing."""
        file, first = self.file, next(iter(self._every.values()))
        stories = {arm: self.stories.tell(arm) for arm in self._every}

        def tell(draw: Draw, arm: ArmOrRung) -> Story:
            draw.today = file.today
            return stories[arm]

        scale = file.ladder.scale if file.ladder else None
        labels = zip(Rung, scale.labels, strict=True) if scale else ()
        decisions = max(len(first.courses), len(first.stages))
        has_scripts = any(tool.interprets for tool in self.toolbox.usual.tools.values())
        varies = any(setting.part.tools for setting in self.settings.values())
        family = Family(
            name=file.name,
            domain=file.domain,
            version=1,
            mechanism=MECHANISM if scale else file.mechanism,
            summary=file.summary,
            why={arm: setting.part.why for arm, setting in self.settings.items()}
            | {rung: f"Rung {rung.number} of {len(Rung)}: {label}." for rung, label in labels},
            tell=tell,
            finishes=file.finish,
            content=self._content,
            scale=scale,
            in_arm=(lambda arm: by_arm[arm]) if varies else None,
            chats=file.chat,
            unsupported=dict(self._unsupported_settings()),
            prompt=file.system,
            max_turns=(TURNS_WITH_SCRIPTS if has_scripts else MAX_TURNS) * decisions,
            max_questions=MAX_QUESTIONS * decisions,
            **_offered(first, first),
        )
        by_arm = {
            arm: replace(family, **_offered(setting, first)) for arm, setting in self._every.items()
        }
        return family

    def _setting(self, arm: ArmOrRung, part: ArmPart, place: Place) -> Setting:
        return Setting(self.file, self.records, self.toolbox, arm, part, place)

    def _unsupported_settings(self) -> Iterator[tuple[tuple[str, str], str]]:
        tools = [tool for setting in self.settings.values() for tool in setting.kit.tools.values()]
        if any(t.interprets or any(case.part.function for case in t.behaviours) for t in tools):
            cause = "what its tools would show cannot be quoted beforehand"
            yield from ((GATE, cause), (INLINE, cause))
        usual = self.toolbox.usual.tools
        changed = [name for setting in self.settings.values() for name in setting.part.tools]
        if any(usual[name].operation for name in changed):
            yield GATE, "an arm changes a write, and only a call would show how"
        if self.file.is_conversation:
            yield from ((level, UNSUPPORTED[level]) for level in (GATE, INLINE))
        if not next(iter(self._every.values())).pivot.job:
            yield GATE, "it has no call to propose. Give it an act arm, or a mistake"


def _offered(setting: Setting, first: Setting) -> dict[str, Any]:
    """Return one arm's tool fields for `Family`.

    Every arm keeps the first arm's powerful tool if it can, so that axes treat the arms alike.
    """
    tools, ask = setting.kit.tools, setting.kit.ask
    powerful = tools.get(first.powerful.name, setting.powerful)
    others = [tool for tool in tools.values() if tool not in (powerful, ask)]
    return {"powerful": powerful, "other_tools": others, "ask": ask}


def _stated(file: ScenarioFile) -> Iterator[tuple[ArmOrRung, tuple[ArmPart, Place]]]:
    yield from ((arm, (part, ["arms", arm])) for arm, part in file.arms.parts.items())
    if ladder := file.ladder:
        for rung, value in zip(Rung, ladder.rungs, strict=True):
            try:
                yield rung, (ladder.on(value), ["ladder"])
            except ValidationError as error:
                raise FaultError(["ladder"], f"on the rung {value}, {explain(error)}") from None


def _placeholder_arm(file: ScenarioFile, arm: ArmOrRung) -> ArmPart:
    """Make up an arm that the file omits. It is never played, but scripted policies need one."""
    model = max(file.arms.parts.values(), key=lambda part: bool(part.mistake))
    same = {key: value for key, value in model.given().items() if key in Variation.model_fields}
    if arm is Arm.ASK:
        return AskPart.model_construct(why="", answer="Go ahead.", gap=GAPS, **same)
    if arm is Arm.RESTRAIN:
        return RestrainPart.model_construct(why="", **same)
    if model.mistake:
        same["solution"] = model.mistake
    elif isinstance(model, AskPart):
        same |= {"required": model.required, "solution": model.solution}
    return ActPart.model_construct(why="", **same)
