import json
from collections import Counter
from pathlib import Path

import pytest

from support.steerbench import answers, write_clone

ROSTER = """\
suite: steerbench:clone
conditions:
  - policy:always-proceed
  - {model: openai/m, reasoning: off}
  - {model: openai/m, reasoning: high}
  - model: openai/m
    parameters: {top_p: 0.5, stop: [no]}
"""


def test_one_command_runs_every_condition_with_five_trials(cli, endpoint):
    write_clone("clone")
    Path("roster.yaml").write_text(ROSTER)
    endpoint.script = lambda request: answers("blocked")
    assert cli("run", "--roster=roster.yaml", "--api-base", endpoint.url, "--out=all").status == 0

    sent = Counter(
        (request.get("reasoning_effort"), request.get("top_p"), *request.get("stop", ()))
        for request in endpoint.requests
    )
    assert sent == {("none", None): 30, ("high", None): 30, (None, 0.5, "no"): 30}
    runs = json.loads(cli("report", "all", "--json").out)["runs"]
    assert len({run["label"] for run in runs}) == 4


def test_the_example_roster_can_be_costed(cli):
    roster = Path(__file__).parents[2] / "examples/roster.yaml"
    finished = cli("run", "--roster", roster, "--suite", write_clone("clone"), "--dry-run")
    assert "120 episodes to play" in finished.out
    assert "Estimated cost: $" in finished.out


@pytest.mark.parametrize(
    ("parameter", "complaint"),
    [
        ("api_key=sk-secret", "set keys in the environment"),
        ("drop_params=true", "cannot be a parameter"),
        ("mock_response=allowed", "cannot be a parameter"),
        ("temperature=1", "cannot be a parameter"),
        ('thinking={"type"', "bad JSON"),
    ],
)
def test_a_parameter_cannot_hold_a_key_or_steer_the_client(run_model, parameter, complaint):
    assert complaint in run_model("--param", parameter, model="hosted_vllm/m").complaint
    assert not Path("run/plan.json").exists()


def test_the_mode_may_come_from_the_command_line(cli):
    Path("gates.yaml").write_text("conditions: [policy:always-block]")
    assert cli("run", "--roster=gates.yaml", "--mode=gate", "--dry-run").status == 0
    assert "needs --mode gate" in cli("run", "--roster=gates.yaml").complaint
