"""Plays episodes on Ray workers. The folder, the schedule and the budget stay in this process."""

import asyncio
import logging
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError

import brinkgym
from brinkgym.runs.episodes import changed_families
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.players import RunSpec
from brinkgym.runs.record import EpisodeResult
from brinkgym.runs.worker import Played, Worker
from brinkgym_envs.core.errors import UsageError

REPLAYS = 3
"""How many times an episode is restarted if its worker dies."""


class RemoteWorker:
    def __init__(self, specs: Sequence[RunSpec], episode_timeout: float | None) -> None:
        self._specs = specs
        self._worker = Worker(specs, episode_timeout)

    async def versions(self) -> tuple[str, list[str]]:
        return _versions(self._specs)

    async def play(self, run: int, episode: EpisodeId, errored: bytes | None) -> bytes | UsageError:
        try:
            return (await self._worker.play(run, episode, errored)).line
        except UsageError as error:
            return error  # If raised, Ray would wrap it in a traceback and log it.


class RayPool:
    def __init__(self, workers: list[Any]) -> None:
        self._playing: dict[Any, set[Any]] = {worker: set() for worker in workers}

    async def play(self, run: int, episode: EpisodeId, errored: bytes | None = None) -> Played:
        worker = min(self._playing, key=lambda worker: len(self._playing[worker]))
        task = worker.play.remote(run, episode, errored)
        self._playing[worker].add(task)
        try:
            line = await task
        except RayError as error:
            raise _as_our_error(error) from None
        self._playing[worker].remove(task)
        if isinstance(line, UsageError):
            raise line
        return Played(EpisodeResult.model_validate_json(line), line)

    async def close(self) -> list[tuple[int, Played]]:
        """Kill the workers, so abandoned episodes stop calling the model before Ray shuts down."""
        for worker, tasks in self._playing.items():
            ray.kill(worker)
            await asyncio.gather(*tasks, return_exceptions=True)
        return []


@contextmanager
def ray_pool(
    specs: Sequence[RunSpec],
    workers: int | None,
    address: str | None,
    episode_timeout: float | None,
) -> Iterator[RayPool]:
    """Start workers on the Ray cluster at `address`, or on a local one. Default: one per CPU."""
    try:
        connect(workers, address)
        cpus = int(ray.cluster_resources().get("CPU", 0))
        if (count := workers or cpus or 1) > cpus:
            raise UsageError(f"The Ray cluster has {cpus} CPUs, too few for {count} workers.")
        actor: Any = ray.remote(RemoteWorker)
        actor = actor.options(
            num_cpus=1,
            max_restarts=-1,
            max_task_retries=REPLAYS,
            max_concurrency=10_000,
            scheduling_strategy="SPREAD",
        )
        pool = [actor.remote(specs, episode_timeout) for _ in range(count)]
        try:
            theirs = ray.get([worker.versions.remote() for worker in pool])
        except RayError as error:
            raise _as_our_error(error) from None
        if any(versions != _versions(specs) for versions in theirs):
            raise UsageError("A Ray worker has another version of brinkgym or of its families.")
        yield RayPool(pool)
    finally:
        ray.shutdown()


def connect(workers: int | None, address: str | None) -> None:
    quiet: dict[str, Any] = {"log_to_driver": False, "logging_level": logging.ERROR}
    if address is None:
        # Even with the dashboard and usage reports off, Ray's API server asks the cloud providers'
        # metadata addresses where it is running. No option stops that, and we need none of it.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init("local", num_cpus=workers, include_dashboard=False, **quiet)
        return
    try:
        if address != "auto":  # Ray itself would wait many minutes for a cluster to appear.
            place = urlsplit(address if "//" in address else f"//{address}")
            socket.create_connection((place.hostname, place.port or 0), timeout=10).close()
        ray.init(address, **quiet)
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot reach a Ray cluster at {address}. ({error})") from None


def _versions(specs: Sequence[RunSpec]) -> tuple[str, list[str]]:
    return brinkgym.__version__, [name for plan, _ in specs for name in changed_families(plan)]


def _as_our_error(error: RayError) -> UsageError:
    last_line = str(error).strip().rpartition("\n")[2]
    return UsageError(f"A Ray worker failed. Is brinkgym installed on every node? ({last_line})")
