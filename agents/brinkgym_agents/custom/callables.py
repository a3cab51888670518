"""Wraps a tool as a Python function, for frameworks that read docstrings and signatures."""

import keyword
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from inspect import Parameter, Signature
from operator import or_
from types import NoneType
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from referencing import Registry
from typing_extensions import TypedDict  # Pydantic refuses typing's own before Python 3.12.

from brinkgym_agents.protocol import ToolSchema

ToolFunction = Callable[..., str]

SIMPLE_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}
SIMPLE_TYPES |= {"null": NoneType}
MAX_DEPTH = 6
"""Schemas can be recursive, so anything nested deeper than this is typed as Any."""


def as_function(schema: ToolSchema, call: Callable[[str, dict[str, Any]], str]) -> ToolFunction:
    """Build a function for the tool. It validates nothing, so bad arguments reach the ledger."""
    name, description = schema["function"]["name"], schema["function"].get("description", "")
    parameters = schema["function"]["parameters"]
    properties, required = parameters.get("properties", {}), parameters.get("required", [])
    signature = _signature(properties, required, parameters)
    positions = [name for name in signature.parameters if name in properties]
    # Frameworks pass every default explicitly. For these arguments, None means omitted.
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


def _signature(properties: Mapping[str, Any], required: list[str], root: Any) -> Signature:
    parameters = []
    for name in sorted(filter(_is_python_name, properties), key=lambda name: name not in required):
        annotation, default = _annotation(properties[name], name, root), Parameter.empty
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


def _annotation(spec: Any, name: str, root: Any, depth: int = 0) -> Any:
    """Translate a JSON schema to a type. `root` is the whole schema, used to resolve `$ref`."""

    def inner(part: Any, part_name: str = name) -> Any:
        return _annotation(part, part_name, root, depth + 1) if depth < MAX_DEPTH else Any

    match spec:
        case {"$ref": str(pointer)}:
            return inner(referred_to(pointer, root))
        case {"enum": [_, *_] as choices}:
            return Literal[tuple(choices)]
        case {"nullable": True}:
            return inner(spec | {"nullable": False}) | None
        case {"anyOf": [_, *_] as choices} | {"oneOf": [_, *_] as choices} if "type" not in spec:
            return reduce(or_, map(inner, choices))
        case {"type": [_, *_] as kinds}:
            return reduce(or_, (inner(spec | {"type": kind}) for kind in kinds))
        case {"type": "array"}:
            return list[inner(spec.get("items"))]  # type: ignore[misc]
        case {"properties": dict(parts)} if (
            parts and spec.get("additionalProperties", False) is False
        ):
            fields = {key: _described(inner(part, key), part) for key, part in parts.items()}
            optional = fields.keys() - spec.get("required", ())
            fields |= {key: NotRequired[fields[key]] for key in optional}
            return TypedDict(re.sub(r"\W", "_", name), fields)  # type: ignore[operator]
        case {"type": str(kind)}:
            return SIMPLE_TYPES.get(kind, Any)
    return Any


def _described(annotation: Any, spec: Any) -> Any:
    description = isinstance(spec, dict) and spec.get("description")
    return Annotated[annotation, Field(description=description)] if description else annotation


def referred_to(pointer: str, root: Any) -> Any:
    from referencing import exceptions, jsonschema  # Slow to import.

    resolver = Registry().resolver_with_root(jsonschema.DRAFT202012.create_resource(root))
    with suppress(exceptions.Unresolvable):
        return resolver.lookup(pointer).contents
    return None


def _docstring(description: str, properties: Mapping[str, Any]) -> str:
    lines = [f"    {name}: {spec.get('description', '')}" for name, spec in properties.items()]
    return "\n".join([description, "", "Args:", *lines]) if lines else description
