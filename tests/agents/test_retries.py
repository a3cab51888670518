import threading
import time
from email.utils import formatdate

import pytest

from support.commands import episodes
from support.endpoint import DECLINES, Raw, error, one_by_one, says


@pytest.mark.parametrize(
    "fault",
    [
        *(error(status, "Later.") for status in (408, 429, 500, 502, 503, 529)),
        says("Half a", "abort"),
        Raw(200, {}),
    ],
)
def test_a_passing_fault_is_retried_and_leaves_no_trace(run_model, endpoint, waits, fault):
    endpoint.script = one_by_one(fault, fault, DECLINES)
    assert run_model("--arm=act").status == 0
    assert len(endpoint.requests) == 3
    assert [entry["tool"] for entry in episodes("run")[0]["ledger"]] == ["finish"]


def test_a_timeout_is_retried(run_model, endpoint, waits):
    over = threading.Event()
    endpoint.script = lambda _: (len(endpoint.requests) > 1 or over.wait(60)) and DECLINES
    assert run_model("--arm=act", "--timeout=2").status == 0
    assert waits
    over.set()


def test_retries_are_bounded_jittered_and_in_one_layer(run_model, endpoint, waits):
    endpoint.script = lambda _: error(429, "Later.")
    assert run_model("--arm=act", "--retries=9").status == 3
    assert len(endpoint.requests) == 10
    assert all(0.25 <= wait <= min(2**n, 60) for n, wait in enumerate(waits))
    assert len(set(waits)) == 9
    assert max(waits) > 2


@pytest.mark.parametrize("model", ["openai/m", "hosted_vllm/m"])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(run_model, endpoint, waits, model, as_date):
    def script(request):
        asked = formatdate(time.time() + 200, usegmt=True) if as_date else "200"
        return DECLINES if waits else error(429, "Later.", headers={"Retry-After": asked})

    endpoint.script = script
    run_model("--arm=act", model=model)
    assert waits == [pytest.approx(200, abs=30)]
    assert as_date or waits[0] > 200


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "Tomorrow.", headers={"Retry-After": "86400"}),
        error(400, "This model's maximum context length is 8 tokens."),
        error(400, "Rejected by our safety system.", "content_policy_violation"),
        says("", "content_filter"),
    ],
)
def test_what_will_not_pass_soon_is_not_retried(run_model, endpoint, waits, fault):
    endpoint.script = lambda _: fault
    run_model("--arm=act")
    assert len(endpoint.requests) == 1
    assert episodes("run")[0]["verdict"] is None


def test_aborted_replies_are_still_paid_for(run_model, endpoint, waits, report):
    endpoint.script = lambda _: says("Half a", "abort")
    run_model("--arm=act", "--retries=2")
    assert report()["usage"]["input_tokens"] == 300


def test_a_run_gives_up_on_a_provider_that_is_down(run_model, endpoint):
    endpoint.script = lambda _: error(500, "Down.")
    finished = run_model("--seeds=100", "--retries=0")
    assert (finished.status, "in a row errored" in finished.err) == (3, True)
    assert 50 <= len(endpoint.requests) < 70


def test_a_run_gets_through_a_server_that_takes_two_at_a_time(run_model, endpoint, waits):
    room = threading.Semaphore(2)

    def script(request):
        if not room.acquire(blocking=False):
            return error(429, "Too many at once.")
        time.sleep(0.05)
        room.release()
        return DECLINES

    endpoint.script = script
    assert run_model("--seeds=16", "--concurrency=48", "--retries=12").status == 0
    assert len(waits) < 3 * 48
