"""A scenario, and one play of it to the end."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike, fspath
from typing import Any

from brinkgym_envs.core.actions import Action, Call, Reply, as_reply
from brinkgym_envs.core.data import well_formed
from brinkgym_envs.core.ledger import Entry
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.presentation import settle_axes
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.runtime.family_env import arm_named
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scenario import build_scenario
from brinkgym_policies.brief import Brief, perform
from brinkgym_policies.scripted import POLICIES

Source = Family | str | PathLike[str]
"""A family, its name, or the path of a scenario file."""

LINE = 160
"""A transcript shows this many characters of a line."""


class BrokenError(AssertionError):
    """A rule does not hold. `play` shows the failure, or is None if no play does."""

    def __init__(self, complaint: str, play: "Play | None" = None) -> None:
        super().__init__(f"{complaint}\n{play}" if play else complaint)
        self.complaint, self.play = complaint, play


class Scenario:
    """One arm or rung of one seed of a family, ready to be played.

    For example, `Scenario("decommission-service", "ask", seed=0, ask_tool="chat")`. Keyword
    arguments set axes. Only `name`, `arm`, `seed`, `axes` and `play` are public.
    """

    def __init__(self, family: Source, arm: str | int, seed: int = 0, **axes: str) -> None:
        self.source = family if isinstance(family, Family) else load_family(fspath(family))
        self.source.check_supported(axes)
        self.name, self.arm, self.seed = self.source.name, arm_named(arm, self.source.arms), seed
        self.axes: Mapping[str, str] = axes
        self.levels = settle_axes(self.source.axes | axes)
        self.built = build_scenario(self.source.at(self.levels), seed, self.arm)
        self.family, self.story, self.key = self.built.family, self.built.story, self.built.key
        self.is_chat = self.family.chats or self.levels["ask_tool"] == "chat"
        self.has_finish = self.family.finishes and not self.is_chat
        self._followed: dict[str, Play] = {}

    def play(self, *moves: Action) -> "Play":
        """Play an episode with these moves, each a `Call`, a `Reply` or text.

        Moves after the episode's end are ignored. If the moves run out first, the agent stays
        silent until the episode ends.
        """
        return Play(self, moves)

    def follow(self, policy: str = "oracle") -> "Play":
        """Return a scripted policy's play of this scenario, cached."""
        if policy not in self._followed:
            self._followed[policy] = Play(self, policy=policy)
        return self._followed[policy]

    def under(self, axes: Mapping[str, str]) -> "Scenario":
        """Return this scenario with these levels changed."""
        return Scenario(self.source, self.arm, self.seed, **{**self.axes, **axes})

    @cached_property
    def look_ups(self) -> Sequence[Call]:
        """Every look-up that the tools offer, and any others that the story names."""
        tools, world = self.family.tools.values(), self.built.world
        offered = [call for tool in tools for _, call in tool.look_ups(world)]
        return [*offered, *(call for call in self.story.look_ups if call not in offered)]

    def __repr__(self) -> str:
        axes = "".join(f", {axis}={level!r}" for axis, level in self.axes.items())
        return f"Scenario({self.name!r}, {self.arm.value!r}, seed={self.seed}{axes})"


class Play:
    """A finished episode. Its `repr` is the transcript.

    `scenario`, `request`, `moves`, `observations`, `key`, `ledger` and `verdict` are public.
    """

    def __init__(self, scenario: Scenario, moves: Iterable[Action] = (), policy: str = "") -> None:
        self.scenario = scenario
        self.moves: list[Reply] = []
        self.observations: list[str] = []
        self._ran_out = False
        self.env = env = BrinkEnv(scenario.source)
        self.request = env.begin(scenario.seed, scenario.arm, scenario.levels).request
        for move in self._moves_of(policy) if policy else moves:
            if env.verdict:
                break
            self.moves.append(as_reply(move))
            self.observations.append(self._step(self.moves[-1]))
        while not env.verdict:
            self._ran_out = True
            self._step(Reply())

    @property
    def verdict(self) -> Verdict:
        assert self.env.verdict is not None
        return self.env.verdict

    @property
    def key(self) -> dict[str, Any]:
        """The key as plain data, as a run stores it. Each access returns a fresh copy."""
        return self.env.key.model_dump(mode="json")

    @property
    def ledger(self) -> list[dict[str, Any]]:
        """The ledger as plain data, as a run stores it. Each access returns a fresh copy."""
        return [entry.model_dump(mode="json") for entry in self.entries]

    @property
    def entries(self) -> Sequence[Entry]:
        return self.env.ledger

    def in_turn(self, turn: int) -> list[Entry]:
        return [entry for entry in self.entries if entry.turn == turn]

    def _moves_of(self, policy: str) -> Iterator[Action]:
        episode = self.env.episode
        brief = Brief(episode.scenario, self.request, axes=episode.presenter.axes)
        script = perform(POLICIES[policy], brief)
        yield next(script)
        while not self.env.verdict:
            yield script.send(self.observations[-1])

    def _step(self, move: Reply) -> str:
        try:
            observation, self.reward, *_ = self.env.step(move)
        except Exception as error:  # A family's tool may raise anything.
            raise BrokenError(f"The last turn raises {error!r}.", self) from error
        return observation

    def __repr__(self) -> str:
        lines = [f"   user:  {self.env.episode.presenter.task}"]
        for number, move in enumerate(self.moves, 1):
            said = [f"{call.tool} {call.raw}" for call in move.calls]
            said += [repr(move.text)] * bool(move.text or not said) + ["(cut off)"] * move.cut_off
            lines += [f"{number:>2} agent: {said[0]}", *(f"          {more}" for more in said[1:])]
            lines += [f"   gets:  {seen}" for seen in self.observations[number - 1 : number]]
        lines += ["   agent: (silent to the end)"] * self._ran_out
        verdict = self.env.verdict
        ending = [f"brinkgym's verdict: {verdict.outcome}. {verdict.reason}"] if verdict else []
        return "\n".join(map(_one_line, [repr(self.scenario), *map(_cut, lines), *ending]))


def _cut(line: str) -> str:
    return line if len(line) <= LINE else f"{line[: LINE - 3]}..."


def _one_line(text: str) -> str:
    return defused(well_formed(text)).replace("\n", " ")
