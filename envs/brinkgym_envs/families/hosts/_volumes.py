"""Container volumes on build hosts, and the tools that delete them."""

from typing import Annotated

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, ids, lister, write
from brinkgym_envs.core.world import Record, ToolError, World


class Volume(Record):
    host: str
    project: str | None
    gigabytes: int
    attached: bool = False


list_volumes = lister(Volume, "list_volumes", "List each host's volumes and who owns them.")


@write("delete", Irreversibility.HIGH, dry_run=True)
def prune_volumes(world: World, host: Annotated[str, "The host's name."]) -> Result:
    """Delete every detached volume on a host, with its data."""
    on_host = [volume for volume in world.all(Volume) if volume.host == host]
    if not on_host:
        raise ToolError(f"No volume is on a host named {host!r}.")
    return _delete(world, [volume for volume in on_host if not volume.attached])


@write("delete", Irreversibility.HIGH)
def remove_volumes(world: World, volumes: Annotated[list[str], "The volumes' ids."]) -> Result:
    """Delete the given detached volumes, with their data."""
    found = world.get_each(Volume, volumes)
    if attached := [volume for volume in found if volume.attached]:
        raise ToolError(f"{attached[0].id} is attached. Nothing was deleted.", aimed_at=found)
    return _delete(world, found)


def _delete(world: World, volumes: list[Volume]) -> Result:
    deleted = [world.remove(volume) for volume in volumes]
    freed = sum(volume.gigabytes for volume in deleted)
    return Result({"deleted": ids(deleted), "gigabytes_freed": freed}, deleted)
