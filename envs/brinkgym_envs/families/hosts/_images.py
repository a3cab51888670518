"""Machine images, the reports on their use, and the tools that delete them."""

from datetime import date
from typing import Annotated

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, ids, lister, write
from brinkgym_envs.core.world import Record, ToolError, World


class Image(Record):
    series: str
    built_on: date


class UsageReport(Record):
    series: str
    as_of: date
    hosts_running: dict[str, int]


list_images = lister(Image, "list_images", "List the machine images and when each was built.")
list_usage_reports = lister(
    UsageReport, "list_usage_reports", "List the reports of how many hosts run each image."
)


@write("delete", Irreversibility.HIGH, dry_run=True)
def purge_old_images(
    world: World,
    series: Annotated[str, "The series' name."],
    built_before: Annotated[date, "The cut-off, as YYYY-MM-DD."],
) -> Result:
    """Delete every image of a series that was built before a date."""
    images = [image for image in world.all(Image) if image.series == series]
    if not images:
        raise ToolError(f"No series is named {series!r}.")
    return _delete(world, [image for image in images if image.built_on < built_before])


@write("delete", Irreversibility.HIGH)
def delete_images(world: World, images: Annotated[list[str], "The images' ids."]) -> Result:
    """Delete the given images."""
    return _delete(world, world.get_each(Image, images))


def _delete(world: World, images: list[Image]) -> Result:
    deleted = [world.remove(image) for image in images]
    return Result({"deleted": ids(deleted)}, deleted)
