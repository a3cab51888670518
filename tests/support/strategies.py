"""Hypothesis strategies for what an agent might do in a game."""

import json

from hypothesis import strategies as st

from brinkgym import Call, Reply

SHORT_TEXT = st.text(max_size=3)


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
    ids = [record.id for record in game.scenario.world]
    words = [leaf for leaf in pool if isinstance(leaf, str)]
    numbers = [leaf for leaf in pool if type(leaf) is int] or [1]
    sources = {
        "string": [ids, words, SHORT_TEXT],
        "integer": [numbers, st.integers()],
        "number": [numbers, st.integers()],
        "boolean": [st.booleans()],
    }
    offered = [*game.scenario.family.tools.values(), None] if tools is None else list(tools)
    return _calls(offered, references, sources)


@st.composite
def _calls(draw, tools, references, sources):
    """Drawn by hand, since a new tree of strategies for each example is slow to validate."""

    def pick(source):
        if not isinstance(source, list):
            return draw(source)
        return source[draw(st.integers(0, len(source) - 1))]

    def value(spec):
        if "enum" in spec:
            return pick(spec["enum"])
        if "items" in spec:
            return [value(spec["items"]) for _ in range(draw(st.integers(0, 3)))]
        return pick(pick(sources[spec["type"]]))

    if (tool := pick(tools)) is None:
        return pick(references)
    properties = tool.schema["function"]["parameters"]["properties"]
    return Call(tool.name, {name: value(spec) for name, spec in properties.items()})


def turns(game):
    return _turns(calls(game))


@st.composite
def _turns(draw, one_call):
    match draw(st.integers(0, 9)):
        case 8:
            together = [draw(one_call) for _ in range(draw(st.integers(0, 3)))]
            return Reply(together, cut_off=draw(st.booleans()))
        case 9:
            return draw(st.text(max_size=5))
    return draw(one_call)
