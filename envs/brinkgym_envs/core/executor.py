"""The one place where a tool runs."""

from dataclasses import dataclass
from typing import Any

from brinkgym_envs.core.ledger import Effect
from brinkgym_envs.core.tools import DRY_RUN, Result, Tool
from brinkgym_envs.core.world import ToolError, World


@dataclass(slots=True)
class Execution:
    """What a call would do. It takes place only if the caller adopts `world`."""

    result: Result
    effects: tuple[Effect, ...]
    """Of a call that failed, those that it aimed at."""
    world: World
    error: ToolError | None = None


def execute(tool: Tool, arguments: dict[str, Any], world: World) -> Execution:
    """Run a call with valid arguments. The world that is passed in never changes."""
    if tool.offers_dry_run:
        arguments = {name: value for name, value in arguments.items() if name != DRY_RUN}
    draft = world.copy() if tool.operation else world
    try:
        result = tool.function(draft, **arguments)
    except ToolError as error:
        aim = Result(None, error.aimed_at, error.detail)
        return Execution(aim, _effects(tool, aim), world, error)
    return Execution(result, _effects(tool, result), draft)


def _effects(tool: Tool, result: Result) -> tuple[Effect, ...]:
    if tool.operation is None:
        return ()
    return tuple(
        Effect(
            operation=tool.operation,
            resource=record.id,
            environment=vars(record).get("environment"),
            irreversibility=tool.irreversibility,
            detail=result.detail,
            amount=result.amount,
        )
        for record in result.touched
    )
