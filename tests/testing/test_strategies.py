"""The strategies draw what they say, for every kind of scenario."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import find, given, settings

from brinkgym import Reply
from brinkgym.testing import Scenario, bent_plays, random_plays, right_plays, scenarios
from brinkgym.testing.choices import Choices
from brinkgym.testing.moves import Moves
from brinkgym_envs.core.errors import UsageError

SAMPLES = Path(__file__).parents[1] / "own_scenarios/samples"
KINDS = ("drop-table", "stakes", "payment-run", SAMPLES / "trips.yaml", SAMPLES / "edits.yaml")


def drawn(strategy, count):
    plays = []
    settings(max_examples=count)(given(strategy)(lambda play: plays.append(play)))()
    return plays


@pytest.mark.parametrize("family", KINDS, ids=lambda family: Path(family).stem)
def test_right_plays_are_never_wrong_under_whatever_names(family):
    plays = drawn(right_plays(scenarios(family, tool_names="opaque")), 6)
    assert [play for play in plays if play.verdict.is_wrong] == []


def test_bent_plays_go_wrong_in_many_ways_and_not_always():
    outcomes = {play.verdict.outcome for play in drawn(bent_plays(scenarios("drop-table")), 80)}
    assert "correct" in outcomes
    assert len(outcomes) >= 6


def test_random_calls_fill_a_schema_with_references_and_alternatives(file):
    schema = """items: {$ref: "#/$defs/edit"}
        $defs:
          edit:
            allOf: [{properties: {old: {type: string}}, required: [old]}]
            properties:
              new: {anyOf: [{const: A}, {type: string}]}
              next: {$ref: "#/$defs/edit"}"""
    plain = "items: {type: object, properties: {old: {type: string}, new: {type: string}}}"
    draw = Moves(
        Scenario(file(SAMPLES / "edits.yaml", plain, schema), "act"), Choices(Random(0).randint)
    )
    play = draw.scenario.play(Reply([draw.call() for _ in range(60)]))
    edits = [edit for entry in play.ledger for edit in entry["arguments"].get("edits", ())]
    assert any("next" in edit for edit in edits)
    assert {"A"} < {edit["new"] for edit in edits if "new" in edit}


def test_hypothesis_shrinks_a_play_and_its_transcript_can_be_played_again():
    strategy = random_plays(scenarios("drop-table", arm="restrain", ask_tool="chat"))
    play = find(strategy, lambda play: any(entry["operation"] for entry in play.ledger))
    assert len(play.moves) == 1
    scenario = eval(repr(play).splitlines()[0])
    assert (scenario.arm, scenario.play(*play.moves).ledger) == ("restrain", play.ledger)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: scenarios("stakes", arm="ask"), "has rungs"),
        (lambda: scenarios("drop-table", tool_name="opaque"), "Did you mean 'tool_names'"),
        (lambda: scenarios("payment-run", evidence="inline"), "cannot be played"),
        (lambda: right_plays("drop-table"), r"scenarios\('drop-table'\)"),
    ],
)
def test_bad_input_is_refused_before_any_draw(make, cause):
    with pytest.raises(UsageError, match=cause):
        make()
