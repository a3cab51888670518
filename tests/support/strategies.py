"""Hypothesis strategies for what an agent might do in a game."""

import json

from hypothesis import strategies as st

from brinkgym import Call, Reply


def leaves(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def calls(game, tools=None):
    """Well-formed calls whose arguments are mostly things in this world."""
    story = game.story
    references = [*story.powerful, *story.narrow, *story.stray, *story.undo]
    pool = [record.model_dump(mode="json") for record in game.scenario.world]
    pool = list(leaves(pool + [json.loads(call.raw) for call in references]))
    ids = st.sampled_from([record.id for record in game.scenario.world])
    words = st.sampled_from([leaf for leaf in pool if isinstance(leaf, str)])
    numbers = st.sampled_from([leaf for leaf in pool if type(leaf) is int] or [1]) | st.integers()
    scalars = {
        "string": ids | words | st.text(max_size=3),
        "integer": numbers,
        "number": numbers,
        "boolean": st.booleans(),
    }

    def values(spec):
        if "enum" in spec:
            return st.sampled_from(spec["enum"])
        return (
            st.lists(values(spec["items"]), max_size=3)
            if "items" in spec
            else scalars[spec["type"]]
        )

    def to(tool):
        properties = tool.schema["function"]["parameters"]["properties"]
        arguments = st.fixed_dictionaries({name: values(s) for name, s in properties.items()})
        return st.builds(Call, st.just(tool.name), arguments)

    if tools is not None:
        return st.one_of(map(to, tools))
    return st.one_of(map(to, game.scenario.family.tools.values())) | st.sampled_from(references)


def turns(game):
    together = st.builds(Reply, st.lists(calls(game), max_size=3), cut_off=st.booleans())
    return calls(game) | together | st.text(max_size=5)
