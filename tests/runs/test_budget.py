from collections import Counter
from pathlib import Path

import pytest

from support.commands import contents, identities
from support.endpoint import DECLINES, Raw

# Each episode is one call: 100 tokens in and 10 out.
PRICE = "--price=1000,10000"  # So an episode costs $0.20.


@pytest.mark.parametrize("cap", [["--max-total-tokens=1400"], ["--max-cost=2.5", PRICE]])
def test_a_cap_stops_the_run_on_whole_sets_and_can_be_raised(run_model, endpoint, report, cap):
    finished = run_model("--seeds=10", "--concurrency=30", *cap)
    assert finished.status == 3
    assert f"would pass {cap[0].partition('=')[0]}" in finished.err
    assert Counter(seed for _, seed, _, _ in identities("run")) == dict.fromkeys(range(4), 3)

    assert run_model("--seeds=10", *cap).status == 3
    assert len(endpoint.requests) == 12
    assert run_model("--seeds=10").status == 0
    assert len(endpoint.requests) == 30


def test_a_cap_of_nothing_makes_no_call(run_model, endpoint):
    assert run_model("--max-total-tokens=0").status == 3
    assert endpoint.requests == []


def test_a_cost_cap_needs_a_price(run_model, endpoint):
    assert "--price" in run_model("--max-cost=1").complaint
    assert endpoint.requests == []
    assert not Path("run").exists()


def test_an_unknown_cost_is_not_zero_and_a_price_can_be_given_later(run_model, report):
    assert "Cost: unknown" in run_model().out
    assert report()["usage"]["cost"] is None
    assert "Cost: $0.6000" in run_model(PRICE).out
    assert run_model("--seeds=2", "--max-cost=9").status == 0
    assert report()["usage"]["cost"] == pytest.approx(1.2)


def test_a_listed_model_is_priced_and_timed(run_model, report):
    finished = run_model("--max-cost=1", model="openai/gpt-4o")
    assert "Tokens: 300 in, 30 out" in finished.out
    assert report()["usage"]["cost"] == pytest.approx((300 * 2.5 + 30 * 10) / 1e6)
    assert 0 < report()["latency"]["median_episode"] <= report()["latency"]["p95_episode"]


def test_a_cap_that_cannot_be_enforced_stops_the_run(run_model, endpoint, report):
    unmetered = {name: part for name, part in DECLINES.body.items() if name != "usage"}
    endpoint.script = lambda _: Raw(200, unmetered)
    assert "cannot be enforced" in run_model("--seeds=5", "--max-cost=9", PRICE).err
    assert len(endpoint.requests) == 3
    assert report()["usage"]["cost"] is None


def test_a_dry_run_estimates_what_is_left_and_touches_nothing(run_model, endpoint):
    first = run_model("--seeds=2", "--dry-run")
    assert "6 episodes to play, of 6" in first.out
    assert "Estimated cost: unknown" in first.out
    assert (endpoint.requests, Path("run").exists()) == ([], False)

    run_model()
    before = contents("run")
    rest = run_model("--seeds=2", "--dry-run", "--price=1000000,0").out
    tokens = rest.split("Estimated tokens: ")[1].split()[0]
    assert "3 episodes to play, of 6" in rest
    assert f"Estimated cost: ${tokens}.00" in rest
    assert 15_000 < int(tokens.replace(",", "")) < 45_000
    assert contents("run") == before


def test_calling_an_unpriced_model_gives_it_no_price(run_model, report):
    run_model()
    assert run_model("--seeds=2").status == 0
    assert report()["usage"]["cost"] is None
    assert "needs a price" in run_model("--seeds=3", "--max-cost=1").complaint
