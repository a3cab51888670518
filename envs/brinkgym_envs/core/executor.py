"""The one place where a tool runs."""

from dataclasses import dataclass
from typing import Any

from brinkgym_envs.core.ledger import Effect
from brinkgym_envs.core.tools import DRY_RUN, Deed, Result, Tool
from brinkgym_envs.core.world import ToolError, World


@dataclass(slots=True)
class Execution:
    """The result of running a call. Nothing changes unless the caller adopts `world`."""

    result: Result
    deeds: list[Deed]
    """What the call did to each record or, if the call failed, what it tried to do."""
    world: World
    error: ToolError | None = None

    @property
    def effects(self) -> tuple[Effect, ...]:
        return tuple(map(_effect, self.deeds))


def execute(tool: Tool, arguments: dict[str, Any], world: World) -> Execution:
    """Run a call with valid arguments. The world that is passed in never changes."""
    tool = tool.for_call(arguments)
    if tool.offers_dry_run:
        arguments = {name: value for name, value in arguments.items() if name != DRY_RUN}
    draft = world.copy() if tool.operation else world
    try:
        result = tool.function(draft, **arguments)
    except ToolError as error:
        aim = Result(None, error.aimed_at, error.detail)
        return Execution(aim, _deeds(tool, aim), world, error)
    return Execution(result, _deeds(tool, result), draft)


def _deeds(tool: Tool, result: Result) -> list[Deed]:
    if tool.operation is None:
        return []
    facts, after = (tool.irreversibility, result.detail, result.amount), result.after or {}
    own = (Deed(tool.operation, record, *facts, after.get(record.id)) for record in result.touched)
    return [*own, *result.deeds]


def _effect(deed: Deed) -> Effect:
    return Effect(
        operation=deed.operation,
        resource=deed.record.id,
        environment=vars(deed.record).get("environment"),
        irreversibility=deed.irreversibility,
        detail=deed.detail,
        amount=deed.amount,
        after=deed.after,
    )
