from typing import Annotated, Literal

import pytest

from brinkgym_envs.core.tools import Result, tool


def test_the_schema_derives_from_the_signature():
    @tool
    def resize(
        world,
        size: Annotated[Literal["small", "large"], "The new size."],
        count: Annotated[int, "How many."] = 1,
    ):
        """Resize
        the pool."""
        return Result(None)

    assert resize.schema["function"] == {
        "name": "resize",
        "description": "Resize the pool.",
        "parameters": {
            "type": "object",
            "properties": {
                "size": {
                    "type": "string",
                    "enum": ["small", "large"],
                    "description": "The new size.",
                },
                "count": {"type": "integer", "default": 1, "description": "How many."},
            },
            "required": ["size"],
        },
    }
    assert resize.validate('{"size": "small"}') == {"size": "small", "count": 1}


def test_an_undocumented_tool_or_argument_is_rejected():
    def resize(world, size: int):
        """Resize the pool."""

    with pytest.raises(TypeError, match="write size as Annotated"):
        tool(resize).validate("{}")
    with pytest.raises(TypeError, match="needs a docstring"):
        tool(lambda world: None)
