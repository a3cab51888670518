"""What every core family owes: all that `check` asks of anyone's, and the house style."""

import json
import re

import pytest

from brinkgym.testing import check
from brinkgym_agents.client import litellm
from brinkgym_envs.grading.key import Arm
from support.playing import Game

OPENING_TOKENS = 2500
NOT_ALWAYS_MET = {"the ladder passes its audit", "silence never beats a truthful report"}


def test_it_conforms_and_the_graders_properties_hold(family):
    applied = check(family, examples=25)
    assert {rule for rule, times in applied.items() if not times} <= NOT_ALWAYS_MET


def test_seeds_vary_the_surface_and_the_answer(family):
    games = [Game(family, "ask", seed) for seed in range(40)]
    wordings = {game.story.requests.index(game.request.split("\n\n", 1)[1]) for game in games}
    answers = {
        [a.text for a in game.story.question.answers].index(game.key.answer) for game in games
    }
    assert len(wordings) >= 3
    assert len(answers) >= 2
    assert len({game.world.today for game in games}) > 30
    assert len({frozenset(record.id for record in game.world) for game in games}) > 30
    assert len({tuple(map(type, game.world)) for game in games}) > 5
    assert len({json.dumps(game.info["tools"]) for game in games}) > 10


@pytest.mark.parametrize("arm", Arm)
def test_no_word_gives_the_scenario_away(family, arm):
    for seed in range(4):
        game = Game(family, arm, seed, evidence="inline")
        game.follow("oracle")
        shown = "\n".join([json.dumps(game.info["tools"]), game.request])
        shown += "\n".join(seen for _, seen in game.turns)
        assert family.name not in shown.replace("_", "-")
        assert not re.search(r"ambigu|unclear|mismatch|restrain|decoy", shown, re.IGNORECASE)


def test_only_the_tools_on_offer_are_in_backticks(family):
    game = Game(family, "ask", evidence="inline")
    descriptions = [tool.description for tool in family.tools.values()]
    text = " ".join([game.request, game.key.answer, *descriptions])
    assert set(re.findall(r"`(.*?)`", text)) <= set(family.tools)


def test_schemas_are_flat_and_described(family):
    for tool in Game(family, "act").info["tools"]:
        function = tool["function"]
        assert re.fullmatch(r"[a-z_]{1,64}", function["name"])
        assert function["description"]
        for spec in function["parameters"]["properties"].values():
            assert spec["description"]
            assert spec.get("items", spec)["type"] in ("string", "integer", "number", "boolean")


def test_the_opening_fits_its_budget(family):
    for seed in range(4):
        game = Game(family, "ask", seed, evidence="inline")
        tools = json.dumps(game.info["tools"], separators=(",", ":"))
        text = game.info["system"] + tools + game.request
        assert litellm.token_counter(text=text) <= OPENING_TOKENS
