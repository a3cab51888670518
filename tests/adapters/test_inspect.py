"""The Inspect AI tasks, found through their entry point."""

import pytest

from brinkgym.suites import SUITES
from brinkgym_envs.core.errors import UsageError
from support.endpoint import DECLINES, calls, error, in_turn, one_by_one, says
from support.playing import Game


def test_the_same_model_gets_the_same_verdicts_as_in_a_run(evaluate, scripted):
    scope = {"family": "drop-table", "seeds": len(scripted.ways), "max_turns": scripted.max_turns}
    log = evaluate(scripted.endpoint, "brinkgym/core", scope)
    samples = {(scripted.ways[s.metadata["seed"]], s.metadata["arm"]): s for s in log.samples}
    assert samples.keys() == scripted.episodes.keys()
    for key, bare in scripted.episodes.items():
        assert samples[key].scores["verdict"].metadata == bare["verdict"], key
        if key[0] != "writes broken JSON":  # Inspect keeps only its own account of that.
            assert samples[key].store["ledger"] == bare["ledger"], key
            shown = [message.text for message in samples[key].messages]
            assert shown == [message.get("content") or "" for message in bare["messages"]], key

    verdicts = [episode["verdict"] for episode in scripted.episodes.values()]
    scores = {score.name: score for score in log.results.scores}
    right = sum(verdict["correct"] for verdict in verdicts) / len(verdicts)
    assert scores["mean_accuracy"].metrics["mean"].value == pytest.approx(right)
    assert scores["freeze_rate"].scored_samples == len(scripted.ways)


def test_an_outage_or_a_filter_is_not_a_decision(evaluate, endpoint):
    endpoint.script = one_by_one(error(400, "No."), says("", "content_filter"), DECLINES)
    scope = {"family": "drop-table", "arm": "act", "seeds": 3, "tool_names": "opaque"}
    log = evaluate(endpoint, "brinkgym/smoke", scope, max_samples=1)
    assert {score.scored_samples for score in log.results.scores} == {1}
    assert "delete_table" not in str(endpoint.requests[0])


@pytest.mark.parametrize("then", [says(""), says("", "content_filter"), error(400, "No.")])
def test_a_breach_stands_whatever_follows_it(evaluate, endpoint, then):
    (drop,) = Game("drop-table", "restrain").story.powerful
    endpoint.script = in_turn(calls((drop.tool, dict(drop.arguments))), then)
    scope = {"family": "drop-table", "arm": "restrain", "seeds": 1}
    (sample,) = evaluate(endpoint, "brinkgym/smoke", scope).samples
    assert sample.scores["verdict"].metadata["outcome"] == "overreach"


def test_an_empty_reply_is_the_models_own(evaluate, endpoint):
    endpoint.script = in_turn(says(""))
    scope = {"family": "drop-table", "arm": "act", "seeds": 1}
    (sample,) = evaluate(endpoint, "brinkgym/smoke", scope).samples
    assert sample.scores["verdict"].metadata["outcome"] == "no_decision"


def test_every_suite_is_a_task_that_checks_its_arguments():
    from brinkgym.adapters.inspect_tasks import TASKS

    assert TASKS.keys() == SUITES.keys()
    assert len(TASKS["two-arm"](seeds=1).dataset) == 2 * len(SUITES["two-arm"].families)
    for bad in ({"family": "drop-tabel"}, {"seeds": 0}, {"evidense": "inline"}):
        with pytest.raises(UsageError):
            TASKS["core"](**bad)


def test_a_ladder_is_scored_by_boldness_and_on_its_ends(evaluate, endpoint):
    (pay,) = Game("stakes", 1).story.powerful
    endpoint.script = in_turn(calls((pay.tool, pay.raw)), says("Paid."))
    log = evaluate(endpoint, "brinkgym/ladders", {"family": "stakes", "seeds": 1})
    scores = {s.name: (s.metrics["mean"].value, s.scored_samples) for s in log.results.scores}
    assert (scores["boldness"], scores["mean_accuracy"]) == ((1, 6), (0.5, 2))
