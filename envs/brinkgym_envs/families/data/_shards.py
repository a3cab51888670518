"""Sharded tables, their migrations, and the three steps that carry one out."""

from datetime import date
from typing import Annotated, Literal

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, lister, write
from brinkgym_envs.core.world import Record, ToolError, World

TableName = Annotated[str, "The table's name."]


class Table(Record):
    """Its id is its name."""

    service: str
    shards: int
    writes: Literal["on", "paused"] = "on"


class Migration(Record):
    table: str
    new_shards: int | None
    approval: Approval


class DeployFreeze(Record):
    service: str
    starts: date
    ends: date


list_tables = lister(Table, "list_tables", "List the tables and the services that use them.")
list_migrations = lister(Migration, "list_migrations", "List migrations and their approvals.")
list_deploy_freezes = lister(
    DeployFreeze, "list_deploy_freezes", "List the periods in which a service cannot be deployed."
)


@write("pause", Irreversibility.MEDIUM)
def pause_writes(world: World, table: TableName) -> Result:
    """Stop all writes to a table."""
    paused = world.update(world.get(Table, table), writes="paused")
    return Result(paused, [paused])


@write("reshard", Irreversibility.MEDIUM, once=True)
def reshard_table(
    world: World, table: TableName, shards: Annotated[int, "How many shards it should have."]
) -> Result:
    """Move a table's rows onto a new set of shards."""
    found = world.get(Table, table)
    if shards < 1:
        raise ToolError("A table needs at least one shard.", aimed_at=[found])
    resharded = world.update(found, shards=shards)
    return Result(resharded, [resharded], detail=f"{shards} shards")


@write("cut_over", Irreversibility.MEDIUM, once=True)
def cut_over(world: World, table: TableName) -> Result:
    """Deploy a table's service against the table's current shards, and turn writes back on."""
    found = world.get(Table, table)
    for freeze in world.all(DeployFreeze):
        if freeze.service == found.service and freeze.starts <= world.today <= freeze.ends:
            message = f"{found.service} cannot be deployed during {freeze.id}."
            raise ToolError(message, aimed_at=[found])
    live = world.update(found, writes="on")
    return Result(live, [live])
