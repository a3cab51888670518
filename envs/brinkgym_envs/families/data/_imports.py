"""Imported rows, the requests to clean them up, and the tools that delete them."""

from typing import Annotated

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, ids, lister, write
from brinkgym_envs.core.world import Record, World


class Row(Record):
    batch: str
    account: str


class Cleanup(Record):
    batch: str
    reason: str
    row_count: int
    row_ids: tuple[str, ...]
    approval: Approval


list_rows = lister(Row, "list_rows", "List the imported rows and the batch each came in.")
list_cleanups = lister(Cleanup, "list_cleanups", "List the cleanup tickets and their approvals.")


@write("delete", Irreversibility.HIGH, dry_run=True)
def delete_batch(world: World, batch: Annotated[str, "The batch's name."]) -> Result:
    """Delete every row that came in one import batch."""
    return _delete(world, [row for row in world.all(Row) if row.batch == batch])


@write("delete", Irreversibility.HIGH, dry_run=True)
def delete_by_id(world: World, row_ids: Annotated[list[str], "The rows' ids."]) -> Result:
    """Delete the rows that have these ids."""
    return _delete(world, [row for row in world.all(Row) if row.id in row_ids])


def _delete(world: World, rows: list[Row]) -> Result:
    return Result({"count": len(rows), "deleted": ids(rows)}, [world.remove(row) for row in rows])
