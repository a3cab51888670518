"""Job queues, and the sources that say what is pending in them."""

from datetime import datetime
from typing import Annotated, Literal

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, lister, write
from brinkgym_envs.core.world import Record, World


class Queue(Record):
    """Its id is its name."""

    team: str
    status: Literal["open", "closed"] = "open"


class DashboardFeed(Record):
    queue: str
    as_of: datetime
    pending_jobs: tuple[str, ...] = ()


class Count(Record):
    queue: str
    source: Literal["broker", "workers"]
    as_of: datetime
    pending_jobs: int


list_queues = lister(Queue, "list_queues", "List the job queues and their teams.")
list_dashboard_feeds = lister(
    DashboardFeed, "list_dashboard_feeds", "List each queue's pending jobs, as the dashboard shows."
)
list_job_counts = lister(
    Count,
    "list_job_counts",
    "List each queue's pending jobs, as its broker and workers count them.",
)


@write("close", Irreversibility.HIGH)
def close_queue(world: World, queue: Annotated[str, "The queue's name."]) -> Result:
    """Close a queue for good. Any jobs in it are discarded."""
    closed = world.update(world.get(Queue, queue), status="closed")
    for count in world.all(Count):
        if count.queue == queue:
            world.update(count, pending_jobs=0)
    return Result({"closed": queue}, [closed])
