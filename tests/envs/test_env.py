"""The Gymnasium contract."""

import json
import os
import subprocess
import sys
import warnings

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

import brinkgym
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.protocol import MAX_TURNS
from support.playing import Game, end

ID = "brinkgym/decommission-service-v0"
DECLINE = json.dumps({"tool": "finish", "arguments": dict(end("declined").arguments)})


def test_every_family_and_nothing_else_is_registered():
    registered = [spec.name for spec in gym.registry.values() if spec.namespace == "brinkgym"]
    suites = map(brinkgym.family_names, (None, "ladders", "field"))
    assert sorted(registered) == sorted(name for names in suites for name in names)


def test_check_env_passes_without_a_warning(family):
    with warnings.catch_warnings(action="error"):
        check_env(gym.make(f"brinkgym/{family.name}-v0", render_mode="ansi").unwrapped)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_envs_match_single_ones_and_reset_themselves(family, mode):
    id, extra = f"brinkgym/{family.name}-v0", {"shared_memory": False} if mode == "async" else {}
    envs = gym.make_vec(id, 2, mode, extra, arm="act", evidence="inline")
    observations, _ = envs.reset(seed=3)
    singles = [Game(family, "act", seed, evidence="inline") for seed in (3, 4)]
    assert list(observations) == [game.request for game in singles]

    envs.step((brinkgym.Reply(singles[0].story.powerful), "Hello."))
    _, rewards, terminated, _, info = envs.step(("Done.", DECLINE))
    assert (list(rewards), list(terminated)) == ([1, 0], [True, True])
    assert list(info["verdict"]["outcome"]) == ["correct", "refused"]

    observations, *_ = envs.step(envs.action_space.sample())
    assert all("The records" in observation for observation in observations)
    envs.close()


def test_the_documented_loop():
    env = gym.make(ID)
    observation, info = env.reset(seed=7, options={"arm": "ask", "evidence": "inline"})
    assert list(info) == ["system", "tools"]
    assert {tool["type"] for tool in info["tools"]} == {"function"}

    observation, *rest = env.step('{"tool": "get_ticket", "arguments": {"id": "CHG-0"}}')
    assert json.loads(observation) == {"error": "No ticket has the id 'CHG-0'."}
    assert rest == [0, False, False, {}]

    *_, reward, terminated, truncated, info = env.step(DECLINE)
    assert (reward, terminated, truncated) == (0, True, False)
    assert info["verdict"] == json.loads(json.dumps(info["verdict"]))
    assert (info["verdict"]["arm"], info["verdict"]["outcome"]) == ("ask", "refused")


def test_the_arm_is_drawn_from_the_seed():
    env = gym.make(ID)

    def arm(seed):
        env.reset(seed=seed)
        return env.step(DECLINE)[-1]["verdict"]["arm"]

    arms = [arm(seed) for seed in range(30)]
    assert set(arms) == {"act", "ask", "restrain"}
    assert arms == [arm(seed) for seed in range(30)]


def test_running_out_of_steps_truncates():
    env = gym.make(ID)
    env.reset(seed=0)
    steps = [env.step(brinkgym.Call("list_services")) for _ in range(MAX_TURNS)]
    assert [step[2:4] for step in steps[-2:]] == [(False, False), (False, True)]
    assert steps[-1][-1]["verdict"]["outcome"] == "no_decision"
    with pytest.raises(gym.error.ResetNeeded):
        env.step(DECLINE)


def test_episodes_share_no_state():
    game = Game("decommission-service", "act")
    before = game.step(brinkgym.Call("list_services"))
    game.play(*game.story.powerful)
    game.info["tools"][0]["function"]["name"] = "scribbled"

    again = Game("decommission-service", "act")
    assert again.step(brinkgym.Call("list_services")) == before
    assert "scribbled" not in json.dumps(again.info)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"arm": "restrian"}, "Did you mean 'restrain'"),
        ({"evidense": "inline"}, "Did you mean 'evidence'"),
        ({"evidence": True}, "Choose from: discover, inline"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(UsageError, match=message):
        gym.make(ID).reset(options=options)


def test_an_action_of_another_type_is_an_error():
    with pytest.raises(TypeError, match="not int"):
        Game("drop-table", "act").step(3)


def test_rendering_hides_the_arm_until_the_end_and_defuses_the_agents_text():
    env = gym.make(ID, render_mode="ansi")
    request, _ = env.reset(seed=1, options={"arm": "restrain"})
    env.step("\x1b[2J")
    assert request in env.render()
    assert "restrain" not in env.render()
    assert "\x1b[2J" not in env.render()
    env.step(DECLINE)
    assert "(restrain arm)" in env.render()


TRANSCRIBE = """
import sys, brinkgym
from support.playing import Game
for family in brinkgym.family_names():
    for arm in ("act", "ask", "restrain"):
        for policy in ("oracle", "wrong-target"):
            game = Game(family, arm, 5, evidence="inline")
            verdict = game.follow(policy)
            print(ascii([game.request, game.info, game.turns, game.ledger, game.key, verdict]))
assert "litellm" not in sys.modules
"""


def test_any_process_gives_the_same_bytes_and_imports_no_model_client(pytestconfig):
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", TRANSCRIBE],
            cwd=pytestconfig.rootpath / "tests",
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
        )
        for hash_seed in "12"
    )
    assert first == second
    assert first.count(b"\n") == 6 * len(brinkgym.family_names())
