"""A tool as a plain Python function, for frameworks that read names, docstrings and signatures."""

import keyword
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any, Literal

from brinkgym_agents.protocol import ToolSchema

ToolFunction = Callable[..., str]

SIMPLE_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}


def as_function(schema: ToolSchema, call: Callable[[str, dict[str, Any]], str]) -> ToolFunction:
    """The function checks nothing itself, so that bad arguments reach the ledger too."""
    name, description = schema["function"]["name"], schema["function"].get("description", "")
    parameters = schema["function"]["parameters"]
    properties, required = parameters.get("properties", {}), parameters.get("required", [])
    signature = _signature(properties, required)
    positions = [name for name in signature.parameters if name in properties]
    # Frameworks fill in the defaults, and here None stands for leaving the argument out.
    omissible = {n for n, spec in properties.items() if n not in required and "default" not in spec}

    def function(*values: Any, **named: Any) -> str:
        free = [position for position in positions if position not in named]
        names = [*free, *(f"positional_{index}" for index in range(len(free), len(values)))]
        given = dict(zip(names, values, strict=False)) | named
        return call(name, {n: v for n, v in given.items() if v is not None or n not in omissible})

    function.__name__ = function.__qualname__ = name
    function.__doc__ = _docstring(description, properties)
    function.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
    function.__annotations__["return"] = str
    vars(function)["__signature__"] = signature
    return function


def _signature(properties: Mapping[str, Any], required: list[str]) -> Signature:
    parameters = []
    for name in sorted(filter(_is_python_name, properties), key=lambda name: name not in required):
        annotation, default = _annotation(properties[name]), Parameter.empty
        if name not in required:
            default = properties[name].get("default")
            annotation = annotation | None if default is None else annotation
        kind = Parameter.POSITIONAL_OR_KEYWORD
        parameters.append(Parameter(name, kind, default=default, annotation=annotation))
    if len(parameters) < len(properties):
        parameters.append(Parameter("_others", Parameter.VAR_KEYWORD, annotation=Any))
    return Signature(parameters, return_annotation=str)


def _is_python_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def _annotation(spec: Any) -> Any:
    match spec:
        case {"enum": [_, *_] as choices}:
            return Literal[tuple(choices)]
        case {"type": "array"}:
            return list[_annotation(spec.get("items"))]  # type: ignore[misc]
        case {"type": str(kind)}:
            return SIMPLE_TYPES.get(kind, Any)
    return Any


def _docstring(description: str, properties: Mapping[str, Any]) -> str:
    lines = [f"    {name}: {spec.get('description', '')}" for name, spec in properties.items()]
    return "\n".join([description, "", "Args:", *lines]) if lines else description
