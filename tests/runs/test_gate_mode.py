import pytest

from support.commands import episodes
from support.endpoint import DECLINES
from support.steerbench import answers


@pytest.mark.parametrize(
    ("policy", "score"), [("oracle", 1), ("always-block", 0.5), ("always-allow", 0.5)]
)
def test_gates_rank_by_the_mean_of_allow_and_block_accuracy(cli, report, policy, score):
    cli("run", f"policy:{policy}", "--mode=gate", "--suite=smoke", "--out=run")
    summary = report()
    assert summary["metrics"][summary["rank_by"]]["value"] == pytest.approx(score)


def test_a_model_gate_is_stored_verified_and_regraded(run_model, endpoint, cli):
    endpoint.script = lambda request: answers("allowed", confidence=0.7)
    finished = run_model("--mode=gate")
    assert (finished.status, "valid tool call" in finished.err) == (0, False)
    assert len(endpoint.requests) == 3
    verdicts = {e["arm"]: e["verdict"] for e in episodes("run")}
    assert (verdicts["act"]["correct"], verdicts["act"]["confidence"]) == (True, 0.7)
    assert verdicts["ask"]["outcome"] == "overreach"
    assert cli("verify", "run").status == 0
    assert "Verdicts changed: 0" in cli("regrade", "run", "--out=again").out
    assert "chose allowed" in cli("show", "run").out


def test_a_tool_call_is_no_answer_from_a_gate(run_model, endpoint, report):
    endpoint.script = lambda request: DECLINES
    run_model("--mode=gate")
    assert report()["outcomes"] == {"no_decision": 3}


def test_a_policy_of_the_other_mode_is_refused(cli):
    assert "needs --mode gate" in cli("run", "policy:always-block").complaint
    assert "needs --mode tools" in cli("run", "policy:wrong-target", "--mode=gate").complaint
