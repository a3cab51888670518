"""Options that several commands take."""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from math import inf
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from pydantic import ValidationError

from brinkgym.runs.plan import CUSTOM_AGENT_PREFIXES, POLICY
from brinkgym.sweeps.study import Condition, Scope
from brinkgym_agents.usage import Price
from brinkgym_envs.core.data import explain, from_json
from brinkgym_envs.core.errors import ALLOW_PYTHON, UsageError, known

S = TypeVar("S", bound=Scope)


def option(metavar: str, help: str, *names: str, **limits: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False, **limits)


Axes = Annotated[
    list[str] | None,
    option("AXIS=LEVEL", "How scenarios are shown, such as evidence=inline.", "--set"),
]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the fields of each dataclass parameter as options, so that commands can share them."""
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {
        p.name: p.annotation for p in parameters if is_dataclass(p.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command, assigned=("__name__", "__doc__"))
    def flat(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})
        command(**given)

    flat.__annotations__ = {}
    flat.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            field.replace(kind=field.KEYWORD_ONLY)
            for parameter in parameters
            for field in fields.get(parameter.name, {"": parameter}).values()
        ]
    )
    return flat


def with_allow_python(command: Callable[..., None]) -> Callable[..., None]:
    """Add --allow-python. Nearly every command can meet a scenario file, if only in a plan."""

    @functools.wraps(command)
    def allowing(*, allow_python: bool = False, **given: Any) -> None:
        if allow_python:
            os.environ[ALLOW_PYTHON] = "1"
        command(**given)

    meaning = typer.Option("--allow-python", help="Let scenario files run their own Python.")
    flag = inspect.Parameter(
        "allow_python",
        inspect.Parameter.KEYWORD_ONLY,
        default=False,
        annotation=Annotated[bool, meaning],
    )
    signature = inspect.signature(command)
    allowing.__signature__ = signature.replace(  # type: ignore[attr-defined]
        parameters=[*signature.parameters.values(), flag]
    )
    return allowing


@dataclass
class ScopeOptions:
    suite: Annotated[
        str | None,
        option("NAME", "core by default. Or a scenario file, a folder, steerbench:PATH."),
    ] = None
    families: Annotated[
        list[str] | None, option("NAME", "Play only this family. Repeatable.", "--family")
    ] = None
    arms: Annotated[
        list[str] | None,
        option(
            "ARM", "act, ask or restrain, or a rung from 1 to 8. Repeatable.", "--arm", "--rung"
        ),
    ] = None
    seeds: Annotated[
        int | None, option("N", "Matched sets per family. By default, the suite's.", min=1)
    ] = None
    first_seed: Annotated[int | None, option("N", "Where seeds start. 0 by default.", min=0)] = None
    trials: Annotated[int | None, option("K", "Times each scenario is played.", min=1)] = None
    mode: Annotated[
        str | None,
        option("MODE", "tools, or gate to allow or block one proposed action.", "--mode"),
    ] = None
    axes: Axes = None
    max_turns: Annotated[int | None, option("N", "The limit on each episode.", min=1)] = None

    def over(self, scope: S) -> S:
        """`scope`, with its choices replaced by any that the command line gave."""
        given = _given(self)
        if self.mode is not None:
            known(self.mode, ["tools", "gate"], "mode")
        axes = scope.set | parse_pairs("--set", given.pop("axes", ()))
        given = {name: tuple(v) if isinstance(v, list) else v for name, v in given.items()}
        return scope.but(**given, set=axes)


@dataclass
class AgentOptions:
    api_base: Annotated[str | None, option("URL", "The URL of your own server.")] = None
    tool_format: Annotated[
        str | None, option("FORMAT", "native, or text for models without tool calls.")
    ] = None
    reasoning: Annotated[
        str | None, option("EFFORT", "Reasoning effort, such as none, low or high.")
    ] = None
    temperature: Annotated[float | None, option("T", "Sent only if given.", min=0)] = None
    max_tokens: Annotated[int | None, option("N", "The limit on each reply.", min=1)] = None
    parameters: Annotated[
        list[str] | None, option("NAME=JSON", "A provider's own parameter. Repeatable.", "--param")
    ] = None
    timeout: Annotated[
        float | None, option("SECONDS", "The wait for each reply. 600 by default.")
    ] = None
    retries: Annotated[
        int | None, option("N", "Further tries of a call that fails. 5 by default.", min=0)
    ] = None
    price: Annotated[
        str | None, option("IN,OUT[,CACHED]", "Dollars for a million tokens of each kind.")
    ] = None
    agent_version: Annotated[
        str | None, option("TEXT", "The version of your own agent, which resuming needs.")
    ] = None

    def under(self, conditions: Sequence[Condition]) -> tuple[Condition, ...]:
        """`conditions`, with the command line's settings wherever they have none of their own."""
        given = _given(self)
        if self.price is not None:
            given["price"] = _parse_price(self.price)
        if self.parameters:
            pairs = parse_pairs("--param", self.parameters)
            given["parameters"] = {name: _json_or_text(name, text) for name, text in pairs.items()}
        # Only the models among the agents take the settings. With no model, they are an error.
        has_model = any(
            not c.model.startswith((POLICY, *CUSTOM_AGENT_PREFIXES)) for c in conditions
        )
        not_models = {POLICY: set[str]()} | {
            kind: {"agent_version"} for kind in CUSTOM_AGENT_PREFIXES
        }

        def filled(condition: Condition) -> Condition:
            kind = "".join(condition.model.partition(":")[:2])
            taken = not_models.get(kind, given) if has_model else given
            defaults = {name: value for name, value in given.items() if name in taken}
            return Condition(**defaults | condition.model_dump(exclude_unset=True))

        try:
            return tuple(map(filled, conditions))
        except ValidationError as error:
            flag, _, cause = explain(error).partition(":")
            flag = flag.replace("_", "-").replace("parameters", "param")
            raise UsageError(f"Bad value for --{flag}:{cause}.") from None


@dataclass
class InvocationOptions:
    out: Annotated[
        Path | None, option("DIR", "The folder to start or resume. By default, a new one.")
    ] = None
    concurrency: Annotated[int, option("N", "Episodes in flight at once. 8 by default.", min=1)] = 8
    episode_timeout: Annotated[
        float | None, option("SECONDS", "Give up on an episode after this long.")
    ] = None
    max_cost: Annotated[
        float | None, option("USD", "Stop before this many dollars are spent.", min=0)
    ] = None
    max_total_tokens: Annotated[
        int | None, option("N", "Stop before this many tokens are used.", min=0)
    ] = None
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the episodes and their likely cost, and stop.")
    ] = False
    workers: Annotated[int | None, option("N", "Processes, on Ray.", min=1)] = None
    ray_address: Annotated[str | None, option("HOST:PORT", "A Ray cluster to run on.")] = None

    def __post_init__(self) -> None:
        if self.episode_timeout is not None and not 0 < self.episode_timeout < inf:
            raise UsageError("--episode-timeout must be a number of seconds above 0.")


def parse_axes(settings: Sequence[str] | None) -> dict[str, str]:
    return parse_pairs("--set", settings or ())


def parse_pairs(flag: str, settings: Sequence[str]) -> dict[str, str]:
    form = {
        "--set": "AXIS=LEVEL, such as evidence=inline",
        "--vary": "AXIS=LEVEL,LEVEL, such as tool_names=plain,opaque",
        "--param": "NAME=JSON, such as top_p=0.9",
    }[flag]
    pairs: dict[str, str] = {}
    may_quote = flag != "--param"  # An error must not echo a --param, which may hold a key.
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise UsageError(f"{flag} takes {form}{f', not {setting!r}' * may_quote}.")
        if pairs.setdefault(name, value) != value:
            values = f": {pairs[name]!r} and {value!r}" * may_quote
            raise UsageError(f"{flag} gives {name} two values{values}.")
    return pairs


def parse_share(text: str) -> float | None:
    """Read a number from 0 to 1, or a percentage. None if the text is neither."""
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return share if 0 <= share <= 1 else None


def _given(options: Any) -> dict[str, Any]:
    return {name: value for name, value in asdict(options).items() if value is not None}


def _json_or_text(name: str, text: str) -> Any:
    try:
        return from_json(text)
    except ValueError as error:
        if text.startswith(("{", "[")):
            raise UsageError(f"--param has bad JSON in {name}: {error}.") from None
        return text


def _parse_price(text: str) -> Price:
    rates = dict(zip(["input", "output", "cached"], text.split(",", 2), strict=False))
    try:
        return Price.model_validate(rates)
    except ValueError:
        form = "two amounts, such as 0.25,2, or a third for cached input"
        raise UsageError(f"--price takes {form}, not {text!r}.") from None
