import pytest

from brinkgym_agents.metering import read_usage
from brinkgym_agents.transports.exchange import Completion
from brinkgym_agents.usage import Price
from support.endpoint import DECLINES, Raw, calls, error, in_turn

PRICE = Price(input=1e6, output=2e6, cached=0.5e6)
THOUGHT = {"completion_tokens_details": {"reasoning_tokens": 90}}


@pytest.mark.parametrize(
    ("counts", "output", "cost"),
    [
        ({"completion_tokens": 100, **THOUGHT}, 100, 210),
        ({"completion_tokens": 10, **THOUGHT}, 100, 210),
        ({"completion_tokens": 10, "total_tokens": 110}, 100, 210),
        ({"completion_tokens": "1", "total_tokens": -5}, 1, 12),
        ({"completion_tokens": 1, "prompt_tokens_details": {"cached_tokens": 8}}, 1, 8),
    ],
)
def test_thinking_is_paid_for_once_wherever_it_is_counted(counts, output, cost):
    usage = read_usage(Completion({"usage": {"prompt_tokens": 10, **counts}}), 0, PRICE)
    assert (usage.output_tokens, usage.cost) == (output, cost)


@pytest.mark.parametrize("counts", [None, [], {"prompt_tokens": float("nan")}])
def test_without_counts_the_cost_is_unknown(counts):
    assert read_usage(Completion({"usage": counts}), 0, PRICE).cost is None


@pytest.mark.parametrize(
    "script",
    [
        in_turn(Raw(200, DECLINES.body | {"usage": {"prompt_tokens": 1, "total_tokens": 110}})),
        in_turn(calls(("list_jobs", {})), error(500, "Down.")),
    ],
    ids=["thinking", "errored episodes"],
)
def test_a_cap_counts_all_that_is_paid_for(run_model, endpoint, report, script):
    endpoint.script = script
    finished = run_model("--seeds=10", "--retries=0", "--price=1e4,1e4", "--max-cost=7")
    assert "would pass --max-cost" in finished.err
    assert report()["usage"]["cost"] == pytest.approx(6.6)


def test_a_dry_run_allows_for_the_cache(run_model):
    def cost(price):
        out = run_model("--dry-run", f"--price={price}").out
        return float(out.partition("Estimated cost: $")[2].split()[0].rstrip(".")), "cached" in out

    (plain, said), (cached, said_of_cache) = cost("1000,0"), cost("1000,0,100")
    assert (cached < 0.7 * plain, said, said_of_cache) == (True, False, True)
