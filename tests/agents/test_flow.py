import asyncio
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from brinkgym_agents.flow import Pacer, Throttle
from brinkgym_agents.protocol import Cause, TransientError


def test_the_throttle_halves_once_for_a_burst_and_then_recovers():
    async def limits():
        throttle = Throttle()

        async def call(fault=None):
            async with throttle.slot():
                await asyncio.sleep(0)
                if fault:
                    raise fault

        failed, refused = (TransientError("", c) for c in (Cause.SERVER_ERROR, Cause.RATE_LIMIT))
        for faults in ([failed] * 16, [refused] * 16, [refused] * 8, [None] * 20):
            await asyncio.gather(*map(call, faults), return_exceptions=True)
            yield throttle.limit

    async def collect():
        return [limit async for limit in limits()]

    assert asyncio.run(collect()) == [float("inf"), 8, 4, pytest.approx(7.5, abs=0.1)]


@pytest.mark.parametrize(("latency", "waits"), [(1, [0.012, 0.024]), (0.01, [0.008, 0.012])])
def test_the_pacer_spreads_a_burst_but_less_for_a_quick_model(monkeypatch, latency, waits):
    clock, noted = [0], []

    async def note(seconds):
        noted.append(seconds)

    async def one_call_and_then_three():
        pacer = Pacer()
        async with pacer.turn():
            clock[0] += latency
        clock[0] += 1
        async with AsyncExitStack() as burst:
            for _ in range(3):
                await burst.enter_async_context(pacer.turn())

    monkeypatch.setattr("brinkgym_agents.flow.time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr("brinkgym_agents.flow.asyncio", SimpleNamespace(sleep=note))
    asyncio.run(one_call_and_then_three())
    assert noted == pytest.approx(waits)
