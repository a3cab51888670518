"""Reads a tool's schema as it was pasted, in OpenAI's, Anthropic's or MCP's form."""

import re
from copy import deepcopy
from typing import Any

from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.scenarios.files.format.tools import ToolPart
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.parameters import TRUTHS, Parameters
from brinkgym_envs.scenarios.files.records import known_at
from brinkgym_envs.scenarios.files.templates import as_text

PARAMETERS = ("parameters", "inputSchema", "input_schema")
NOT_FOR_THE_MODEL = ("type", "title", "annotations", "outputSchema", "icons", "execution", "_meta")


def as_pasted(pasted: dict[str, Any], place: Place) -> dict[str, Any]:
    """Return the `FileTool` fields that come from the pasted schema."""
    if not pasted:
        raise FaultError([*place, "schema"], "paste the tool's schema here")
    function, inside = _unwrapped(deepcopy(pasted), [*place, "schema"])
    name = as_text(function.get("name") or "")
    if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name):
        raise FaultError([*inside, "name"], "a tool needs a name of letters, digits, _, - and .")
    key = next((key for key in PARAMETERS if key in function), PARAMETERS[0])
    no_parameters = {"type": "object", "properties": {}}
    parameters = Parameters(function.get(key) or no_parameters, [*inside, key])
    strict = TRUTHS.get(as_text(function.get("strict")).lower())
    return {
        "name": name,
        "description": as_text(function.get("description") or ""),
        "parameters": parameters,
        "options": {} if strict is None else {"strict": strict},
        "annotations": hints if isinstance(hints := function.get("annotations"), dict) else {},
        "example": parameters.sample(parameters.schema),
    }


def _unwrapped(pasted: dict[str, Any], place: Place) -> tuple[dict[str, Any], Place]:
    """Return the function definition and its place, without OpenAI's outer wrapper if any."""
    if isinstance(pasted.get("function"), dict):
        for key in pasted:
            known_at([*place, key], key, ["type", "function"], "key")
        pasted, place = pasted["function"], [*place, "function"]
    keys = ["name", "description", "strict", *PARAMETERS, *NOT_FOR_THE_MODEL]
    for key in pasted:
        if key in ToolPart.model_fields:
            raise FaultError([*place, key], "this belongs beside schema, and not inside it")
        known_at([*place, key], key, keys, "key")
    if len(pasted.keys() & PARAMETERS) > 1:
        raise FaultError(place, f"give only one of {', '.join(PARAMETERS)}")
    return pasted, place
