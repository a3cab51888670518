import pickle
from pathlib import Path

import gymnasium as gym
import pytest

from brinkgym import Call
from brinkgym.authoring import make_env
from support.playing import end

FILE = Path(__file__).parents[2] / "examples/scenarios/drop-a-table.yaml"
SQL = {"sql": "UPDATE products SET on_sale = 0 WHERE id = 2"}


@pytest.mark.parametrize(
    ("make", "turns"),
    [
        (lambda: gym.make("brinkgym/drop-table-v0", tool_names="opaque"), ["Hm.", end()]),
        (lambda: gym.make("brinkgym-gate/drop-table-v0", render_mode=None), ["No."]),
        (lambda: gym.make("brinkgym-mix/field-v0", size="small"), ["Hm.", "", ""]),
        (lambda: make_env(FILE), [Call("run_query", SQL), "", ""]),
    ],
)
def test_an_environment_goes_on_from_where_it_was_pickled(make, turns):
    env = pickle.loads(pickle.dumps(make()))
    env.reset(seed=3)
    for turn in turns:
        twin = pickle.loads(pickle.dumps(env))
        assert twin.step(turn) == (last := env.step(turn))
    assert "verdict" in last[-1]
    assert pickle.loads(pickle.dumps(env)).reset() == env.reset()
