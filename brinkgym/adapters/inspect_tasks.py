"""Each built-in suite as an Inspect AI task, such as `brinkgym/core`."""

from collections.abc import Callable, Sequence

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser

from brinkgym.adapters.inspect_solver import play, verdict
from brinkgym.runs.episodes import begin
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.planning import make_plan
from brinkgym.suites import SUITES
from brinkgym_envs.core.errors import UsageError


def _task_of(suite: str) -> Callable[..., Task]:
    def make(
        family: str | Sequence[str] = (),
        arm: str | Sequence[str] = (),
        seeds: int | None = None,
        max_turns: int | None = None,
        **axes: str,
    ) -> Task:
        if not all(n is None or (isinstance(n, int) and n > 0) for n in (max_turns, seeds)):
            raise UsageError("seeds and max_turns are whole numbers, from 1 up.")
        plan = make_plan(
            "inspect",
            suite=suite,
            families=_several(family),
            arms=_several(arm),
            seeds=seeds,
            max_turns=max_turns,
            axes={axis: str(level) for axis, level in axes.items()},
        )
        return Task(
            dataset=[_sample(plan, episode) for episodes in plan.sets() for episode in episodes],
            solver=play(plan.model_dump(mode="json")),
            scorer=verdict(),
            fail_on_error=False,
            version=plan.package_version,
        )

    return task(name=suite)(make)


def _sample(plan: Plan, episode: EpisodeId) -> Sample:
    opening = begin(plan, episode).opening
    return Sample(
        id=f"{episode.family}/{episode.seed}/{episode.arm}",
        input=[ChatMessageSystem(content=opening.system), ChatMessageUser(content=opening.request)],
        target=episode.arm.value,
        metadata={"family": episode.family, "seed": episode.seed, "arm": episode.arm.value},
    )


def _several(names: str | int | Sequence[str]) -> Sequence[str]:
    return [str(names)] if isinstance(names, str | int) else names


TASKS = {suite: _task_of(suite) for suite in SUITES}
