"""Chooses who plays a run: this process, or workers on Ray."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from brinkgym.runs.players import RunSpec
from brinkgym.runs.worker import Worker, WorkerPool
from brinkgym_envs.core.errors import require_extra


def open_pool(
    specs: Sequence[RunSpec],
    workers: int | None,
    ray_address: str | None,
    episode_timeout: float | None,
) -> AbstractContextManager[WorkerPool]:
    if ray_address is None and workers in (None, 1):
        return nullcontext(Worker(specs, episode_timeout))
    require_extra("ray", "ray", "A run with workers")

    # Ray reads these as it is imported.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if ray_address is None or ray_address.startswith(("127.", "localhost:")):
        # Despite its name, this keeps Ray on loopback everywhere. Otherwise it would listen to the
        # network, and find its own address by opening a socket towards a public one.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

    from brinkgym.runs.cluster import ray_pool

    return ray_pool(specs, workers, ray_address, episode_timeout)
