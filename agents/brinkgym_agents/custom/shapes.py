"""Loads the agent that `python:module:object` names, and works out how to call it."""

import inspect
import pkgutil
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import Any

from brinkgym_agents.secrets import redacted
from brinkgym_envs.core.errors import UsageError

LONGEST_CAUSE = 4000
LIBRARY_PATHS = (
    "<frozen",
    str(Path(__file__).parents[1]),
    *map(sysconfig.get_path, ["stdlib", "purelib"]),
)


class Shape(IntEnum):
    """How an agent is called: `factory()`, `run(task)` or `respond(messages, tools)`.

    Each value is the number of arguments.
    """

    FACTORY = 0
    LOOP = 1
    TURN = 2


METHODS = {"respond": Shape.TURN, "run": Shape.LOOP}


def load(spec: str) -> Any:
    if spec.partition(":")[0].endswith(".py") or not re.fullmatch(r"[\w.]+:[\w.]+", spec):
        raise UsageError(
            f"Name a module and an object in it, such as python:my_app.agent:run, not {spec!r}."
        )
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        return pkgutil.resolve_name(spec)
    except (Exception, SystemExit) as error:
        raise UsageError(f"Cannot load python:{spec}: {cause_of(error)}") from None


def shape_of(agent: Any, spec: str) -> tuple[Shape, Callable[..., Any]]:
    """Return the agent's shape, and the function or method to call."""
    if inspect.isclass(agent):
        if _arguments_needed(agent) == Shape.FACTORY:
            return Shape.FACTORY, agent
    else:
        for name, shape in METHODS.items():
            if _arguments_needed(getattr(agent, name, None)) == shape:
                return shape, getattr(agent, name)
        if (needed := _arguments_needed(agent)) is not None and needed <= Shape.TURN:
            return Shape(needed), agent
    raise not_an_agent(spec)


def not_an_agent(spec: str) -> UsageError:
    return UsageError(
        f"python:{spec} is not an agent. Name a function like respond(messages, tools) or "
        "run(task), an object with such a method, or a class that makes one from no arguments."
    )


def cause_of(error: BaseException) -> str:
    """Describe an exception on one line, with the innermost place in the user's own code."""
    if isinstance(error, BaseExceptionGroup):
        return cause_of(error.exceptions[0])
    said = ""
    with suppress(Exception):  # The exception's __str__ is user code, and may raise.
        said = " ".join(redacted(str(error), None)[:LONGEST_CAUSE].split())
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(LIBRARY_PATHS)]
    place = "".join(f" ({Path(f.filename).name}, line {f.lineno})" for f in theirs[-1:])
    return ": ".join(filter(None, [type(error).__name__, said])) + place


def _arguments_needed(function: Any) -> int | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    # Count `tools` even if it has a default, so that respond(messages, tools=None) is a TURN agent.
    return sum(p.default is p.empty or p.name == "tools" for p in named)
