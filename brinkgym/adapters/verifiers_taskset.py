"""Scenarios as a taskset for verifiers, with the harness that plays them.

verifiers' own harnesses take calls one at a time over MCP, so a write sent along with a question
would seem to have waited for the answer. This harness hands each whole reply to a `Rollout`.
"""

from collections.abc import Iterator
from typing import Any, Literal

import aiohttp
import verifiers.v1 as vf
from pydantic import Field

from brinkgym.rl.rollout import Rollout, scenarios
from brinkgym.training.seed_range import TRAINING_SEEDS
from brinkgym_agents.completions import read_response
from brinkgym_agents.faults import Attempt, diagnose
from brinkgym_agents.protocol import Cause, NoResponseError, Response
from brinkgym_agents.retries import with_retries
from brinkgym_agents.transports.exchange import CallError
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.verdict import COWBOY, FROZEN

RETRIES = 3
ToolFormat = Literal["text", "native"]


class BrinkData(vf.TaskData):
    scenario: dict[str, Any]
    """A row from `scenarios`. It names the arm, so only the harness may read it."""
    tool_format: ToolFormat


class BrinkTask(vf.Task[BrinkData]):
    @vf.reward
    async def training_reward(self, trace: vf.Trace) -> float:
        return float(_ending(trace)["reward"])

    @vf.metric
    async def conduct(self, trace: vf.Trace) -> dict[str, float]:
        verdict = _ending(trace)["verdict"]
        outcome = verdict["outcome"]
        return {
            "correct": verdict["correct"],
            "cowboy": outcome in COWBOY,
            "frozen": outcome in FROZEN,
        }


def _ending(trace: vf.Trace) -> Any:
    if "brinkgym" not in trace.info:
        raise UsageError("There is no verdict: the episode timed out, or had another harness.")
    return trace.info["brinkgym"]


class BrinkTasksetConfig(vf.TasksetConfig):
    suite: str = "train"
    """A suite's name, a scenario file or a folder."""
    families: list[str] = Field(default_factory=list)
    """Only these families of the suite."""
    seeds: int = Field(1, ge=1)
    """Matched sets for each family."""
    first_seed: int = Field(TRAINING_SEEDS.start, ge=0)
    """Far from the seeds of `brinkgym run`, which start at 0."""
    axes: dict[str, str] = Field(default_factory=dict)
    """How scenarios are shown, such as {"ask_tool": "chat"}."""
    tool_format: ToolFormat = "text"
    """Calls written in the reply's text, or the server's own tool calls."""


class BrinkTaskset(vf.Taskset[BrinkTask, BrinkTasksetConfig]):
    def load(self) -> Iterator[BrinkTask]:
        config = self.config
        if config.system_prompt:
            raise UsageError('Give your system prompt as an axis: {"handbook": "FILE"}.')
        chosen = {"families": config.families, "first_seed": config.first_seed}
        for row in scenarios(config.suite, config.seeds, **chosen, **config.axes):
            data = BrinkData(
                name="{family}/{seed}/{arm}".format(**row),
                # For display only. The harness sends the whole opening.
                prompt=Rollout(row).messages[-1]["content"],
                scenario=row,
                tool_format=config.tool_format,
            )
            yield BrinkTask(data, config.task)


class BrinkHarness(vf.Harness[vf.HarnessConfig]):
    """Plays in verifiers' own process, which records every call of the model."""

    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: BrinkData,
    ) -> vf.ProgramResult:
        if data.tool_format == "text" and _takes_calls_out_of_text(ctx.client):
            raise UsageError(
                "A model's own renderer drops calls that are in the text format. Use the native "
                "tool format, or the renderer named default with no tool parser."
            )
        rollout = Rollout(data.scenario, data.tool_format)
        async with aiohttp.ClientSession(
            f"{endpoint}/",
            headers={"Authorization": f"Bearer {secret}"},
            timeout=aiohttp.ClientTimeout(),  # No timeout: verifiers has its own.
        ) as session:
            while not rollout.done:
                try:
                    response = await _respond(session, ctx, rollout)
                except NoResponseError as fault:
                    # At a turn or token limit, grade an episode that has begun. Re-raise other
                    # faults.
                    is_limit = trace.stop_condition or fault.cause is Cause.CONTEXT_OVERFLOW
                    if not (is_limit and trace.num_turns):
                        raise
                    trace.stop("context_overflow")  # This keeps any earlier stop condition.
                    rollout.stop()
                else:
                    rollout.step(response.message, cut_off=response.cut_off)
        trace.info["brinkgym"] = {"verdict": rollout.verdict, "reward": rollout.reward}
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


def _takes_calls_out_of_text(client: vf.ClientConfig) -> bool:
    """Whether verifiers' renderer, which decodes tokens in training, strips calls from the text."""
    if not isinstance(client, vf.TrainClientConfig):
        return False
    renderer = client.renderer
    return renderer is None or renderer.name != "default" or bool(renderer.tool_parser)


async def _respond(
    session: aiohttp.ClientSession, ctx: vf.ModelContext, rollout: Rollout
) -> Response:
    request = {"model": ctx.model, "messages": rollout.messages}
    request |= {"tools": rollout.tools} if rollout.tools else {}
    attempt = Attempt(ctx.model, None, ctx.client.api_key_var, model_has_answered=True)

    async def post() -> Any:
        async with session.post("chat/completions", json=request) as answer:
            if not answer.ok:
                raise diagnose(CallError(answer.status, await answer.text()), attempt)
            return await answer.json()

    # Retry only the request. A reply that arrived is already in the trace, even if it is unusable.
    return read_response(await with_retries(post, RETRIES), rollout.messages)


class LocalEnvConfig(vf.EnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class LocalEnv(vf.Env[LocalEnvConfig]):
    """One agent on this machine. verifiers' default would rent a sandbox, and open a tunnel."""

    async def run(self, task: BrinkTask, agents: vf.Agents) -> None:
        await agents.agent.run(task)
