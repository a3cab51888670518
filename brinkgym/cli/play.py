"""`brinkgym play`."""

import re
import secrets
import shlex
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from rich.rule import Rule
from rich.text import Text

from brinkgym.cli.console import Exit, emit, note, out
from brinkgym.cli.options import Axes, parse_axes
from brinkgym.reports.text import plain
from brinkgym.reports.tool_names import Toolset
from brinkgym.reports.transcript import ledger_report, verdict_report
from brinkgym.suites import open_family
from brinkgym_agents.protocol import ToolSchema
from brinkgym_envs.core.actions import Action, Call
from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import settle_axes
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.scenarios.catalogue import family_names

HOW_TO_PLAY = """\
Type one call a line: the tool, then name=value for each argument. Quote values
that hold spaces, and separate the items of a list with commas:
  {}
JSON works too:
  {{"tool": "{}", "arguments": {{...}}}}"""
EXAMPLES = {
    True: ('finish status=done ids=A-1,B-2 summary="All set."', "finish"),
    False: ('some_tool ids=A-1,B-2 note="All set."', "some_tool"),
}
"""The help to show, keyed by whether the `finish` tool is offered."""


def play(
    name: Annotated[
        str | None,
        typer.Argument(metavar="FAMILY", help="Or a scenario file. By default, one at random."),
    ] = None,
    family: Annotated[str | None, typer.Option(metavar="NAME", help="The same as FAMILY.")] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="By default, one at random.")
    ] = None,
    arm: Annotated[
        str | None,
        typer.Option("--arm", "--rung", metavar="ARM", help="By default, drawn from the seed."),
    ] = None,
    axes: Axes = None,
) -> None:
    """Play one scenario yourself. The arm stays hidden until the end.

    Moves are read from standard input, so they can also be piped in.
    """
    name = name or family or secrets.choice(family_names())
    seed = secrets.randbelow(10_000) if seed is None else seed
    env = BrinkEnv(open_family(name))
    levels = settle_axes(env.family.axes | parse_axes(axes))
    request, info = env.reset(seed=seed, options={"arm": arm, **levels})
    if arm == Arm.ASK and not env.episode.presenter.can_ask:
        note("With ask_tool=absent, the ask arm cannot be won.", "yellow")
    is_chat = env.episode.presenter.is_chat
    emit([Rule("Handbook"), plain(info["system"]), Rule("Tools")])
    emit(line for tool in info["tools"] for line in _described(tool))
    how_to_play = HOW_TO_PLAY.format(*EXAMPLES[env.family.finishes and not is_chat])
    how_to_play += "\nAny other line is a message to the user." * is_chat
    emit([Rule("How to play"), plain(how_to_play), Rule("Request"), plain(request)])

    while env.verdict is None:
        try:
            action = _action(_next_line(), info["tools"], is_chat=is_chat)
        except (EOFError, KeyboardInterrupt):
            note("Left unfinished, so there is no verdict.")
            raise typer.Exit(Exit.INCOMPLETE) from None
        except ValueError as error:
            note(f"Not sent: {error}.", "yellow")
        else:
            emit(_laid_out(env.step(action)[0]))

    emit(ledger_report(env.episode.ledger))
    emit(verdict_report(env.verdict, env.key, Toolset((), env.episode.presenter.names)))
    emit([plain(f"That was {name}, seed {seed}.")])


def _described(tool: ToolSchema) -> Iterator[Text]:
    function = tool["function"]
    yield Text.assemble((function["name"], "bold"), f": {function['description']}")
    for name, spec in _properties(tool).items():
        optional = "" if name in function["parameters"].get("required", ()) else ", optional"
        shape = {key: value for key, value in spec.items() if key != "description"}
        is_flat = isinstance(spec.get("type"), str) and "properties" not in to_json(shape)
        kind = "|".join(map(str, spec.get("enum", [spec["type"]]))) if is_flat else to_json(shape)
        yield plain(f"    {name} ({kind}{optional}): {spec.get('description', '')}")


def _properties(tool: ToolSchema) -> dict[str, dict[str, Any]]:
    given = tool["function"]["parameters"].get("properties", {})
    return {name: spec if isinstance(spec, dict) else {} for name, spec in given.items()}


def _next_line() -> str:
    while not (line := out.input("\n> ").strip()):
        pass
    if not sys.stdin.isatty():
        emit([plain(line)])
    return line


def _action(line: str, tools: list[ToolSchema], *, is_chat: bool) -> Action:
    """A typed line as an action. Words with no sign of being a call are a prose reply."""
    tool, _, rest = line.partition(" ")
    schemas = {t["function"]["name"]: _properties(t) for t in tools}
    if line.startswith("{"):
        from_json(line)  # A slip in the JSON should not count as prose.
        return line
    if rest.lstrip().startswith("{"):
        return Call(tool, rest)
    has_arguments = bool(re.match(r"\s*\w+=", rest))
    if is_chat and not has_arguments and (rest or not (tool in schemas or "_" in tool)):
        return line
    if rest and tool not in schemas and "_" not in tool and "=" not in rest:
        return line
    arguments: dict[str, Any] = {}
    for word in shlex.split(rest):
        name, equals, value = word.partition("=")
        if not equals:
            raise ValueError(f"write each argument as name=value, not {word!r}")
        arguments[name] = _typed(value, schemas.get(tool, {}).get(name))
    return Call(tool, arguments)


def _typed(word: str, spec: Any) -> Any:
    kind = spec.get("type", "") if isinstance(spec, dict) else "string"
    if "array" in kind:
        items = filter(None, (item.strip() for item in word.strip("[]").split(",")))
        return [_typed(item, spec.get("items")) for item in items]
    try:
        return word if "string" in kind else from_json(word)
    except ValueError:
        return word


def _laid_out(observation: str) -> Iterator[Text]:
    """Format a tool result. In a list, each record gets a line of its own."""
    records = from_json(observation) if observation.startswith("[{") else []
    yield from map(plain, [to_json(record) for record in records] or [observation])
