"""Reads the YAML files that users write. Every error names the file and the line.

YAML's own guesses turn `no` into false and `1.10` into 1.1. Here a scalar stays text until the
field that receives it says what it is.
"""

import difflib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, JsonValue, ValidationError

from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.core.errors import UsageError

M = TypeVar("M", bound=BaseModel)
Place = Sequence[str | int]
"""The keys and indices that lead to a value."""

MOST_BYTES = 1_000_000
MOST_DEPTH = 32
MOST_VALUES = 100_000
"""Counted after expanding every alias."""

_NULL, _MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
_LEFT_BY_PASTING = {
    r"^ *\t|:\t": "it has a tab. Use spaces",
    r"(^ *|:)\xa0": "it has a no-break space. Type an ordinary one",
    r"^```": "remove the Markdown fence",
}
_NUMBER_SIGN = re.compile(r" (#[\w-]*\d[\w-]*)")


class Unquoted(str):
    """A scalar that may be meant as a number or a boolean."""


def _typed(value: object) -> object:
    match value:
        case dict():
            return {key: _typed(item) for key, item in value.items()}
        case list():
            return [_typed(item) for item in value]
        case Unquoted() if value.lower() in ("true", "false"):
            return value.lower() == "true"
        case Unquoted():
            try:
                number = from_json(value)
            except ValueError:
                return str(value)
            return number if to_json(number) == value else str(value)
    return value


Value = Annotated[JsonValue, BeforeValidator(_typed)]
"""A field of any type. Unquoted text becomes a number only if nothing is lost: 007 and 1.10 stay
text."""


class YamlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._values = 0
        with path.open("rb") as file:
            source = file.read(MOST_BYTES + 1)
        if len(source) > MOST_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MOST_BYTES:,} bytes.")
        try:
            # libyaml finds an oversize file at once, but Python's parser explains a fault better.
            with suppress(yaml.YAMLError):
                self._check_before_composing(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            self._check_before_composing(source, yaml.SafeLoader)
            root = yaml.compose(source, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            mark, cause = _diagnosis(error)
            raise self._error_at(mark, f"this is not valid YAML: {cause}") from None
        except yaml.reader.ReaderError as error:
            line = source.count(b"\n", 0, error.position) + 1
            cause = f"{error.reason}. Save the file as plain UTF-8 text."
            raise UsageError(f"{path}, line {line}: {cause}") from None
        except UsageError:
            raise
        except (ValueError, OverflowError):
            raise UsageError(f"{path} has a \\U escape that is no character.") from None
        if root is None:
            raise UsageError(f"{path} is empty.")
        self._root: yaml.Node = root
        self._content = self._plain(root, depth=0)

    def read(self, kind: type[M]) -> M:
        try:
            return kind.model_validate(self._content)
        except ValidationError as error:
            faults = error.errors()
        # A misspelt key also causes a "missing key" error. The misspelling is the more useful
        # report.
        fault = min(faults, key=lambda fault: fault["type"] != "extra_forbidden")
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            keys = _keys_in(kind.model_json_schema())
            nearest = set(difflib.get_close_matches(str(fault["loc"][-1]), keys, 1))
            nearest.discard(str(fault["loc"][-1]))
            cause = "unknown key" + "".join(f". Did you mean '{key}'?" for key in nearest)
        elif fault["input"] is None:
            cause = "this has no value. Give one, or leave the key out"
        elif fault["type"].startswith("date_"):
            cause = f"expected a date such as 2027-03-15, not {fault['input']!r}"
        elif fault["type"] in ("model_type", "dict_type"):
            cause = "expected keys and values"
        elif fault["type"] in ("tuple_type", "list_type"):
            cause = "expected a list, such as [a, b]"
        raise self.error(fault["loc"], cause)

    def error(self, place: Place, cause: str) -> UsageError:
        """Build an error that gives the line of `place`, or of its nearest existing parent."""
        node = self._root
        mark = node.start_mark
        for step in place:
            if isinstance(node, yaml.MappingNode):
                pairs = ((key.start_mark, value) for key, value in node.value if key.value == step)
                mark, node = next(pairs, (mark, node))
            elif isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
                node = node.value[int(step)]
                mark = node.start_mark
        return self._error_at(mark, ": ".join(filter(None, [".".join(map(str, place)), cause])))

    def _check_before_composing(self, source: bytes, loader: Any) -> None:
        """Check size, depth and tags without recursion. Deep input would crash yaml.compose."""
        depth = values = 0
        for event in yaml.parse(source, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            values += isinstance(event, yaml.NodeEvent)
            self._check_limits(event.start_mark, depth, values / 2)  # Up to half are keys.
            if tag := getattr(event, "tag", None):
                raise self._error_at(event.start_mark, f"tags are not supported: {tag}")

    def _plain(self, node: yaml.Node, depth: int) -> Any:
        self._values += 1
        self._check_limits(node.start_mark, depth, self._values)
        if isinstance(node, yaml.ScalarNode):
            if node.style:
                # Pasted JSON may escape one character as a surrogate pair, which YAML does not
                # join.
                return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            self._check_not_cut(node)
            return None if node.tag == _NULL else Unquoted(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, depth + 1) for item in node.value]
        assert isinstance(node, yaml.MappingNode)
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, item in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error_at(key.start_mark, "a key must be text. Quote text that has { }.")
            if key.value in own:
                raise self._error_at(key.start_mark, f"the key {key.value!r} is given twice")
            if node.flow_style and item.end_mark.index == key.end_mark.index:
                cause = f"{key.value!r} has no value. Within {{ }}, quote text that has a comma"
                raise self._error_at(key.start_mark, cause)
            value = self._plain(item, depth + 1)
            if key.tag != _MERGE:
                own[key.value] = value
                continue
            for mapping in value if isinstance(value, list) else [value]:
                if not isinstance(mapping, dict):
                    raise self._error_at(key.start_mark, "<< merges only keys and values")
                merged = mapping | merged
        return merged | own

    def _check_not_cut(self, node: yaml.ScalarNode) -> None:
        """To YAML, "refund order #123" is "refund order" and a comment."""
        end = node.end_mark
        if cut := _NUMBER_SIGN.match(end.buffer or "", end.pointer):
            cause = f"{cut[1]} would be read as a comment. Quote the text, or put a space after #"
            raise self._error_at(end, cause)

    def _check_limits(self, mark: Any, depth: int, values: float) -> None:
        if depth > MOST_DEPTH:
            raise self._error_at(mark, f"values nest deeper than the limit of {MOST_DEPTH}")
        if values > MOST_VALUES:
            raise self._error_at(mark, f"over {MOST_VALUES:,} values, with the aliases expanded")

    def _error_at(self, mark: Any, cause: str) -> UsageError:
        stop = "" if cause.endswith((".", "?")) else "."
        return UsageError(f"{self.path}, line {mark.line + 1}: {cause}{stop}")


def _diagnosis(error: yaml.MarkedYAMLError) -> tuple[Any, str]:
    """Return the position and cause of a syntax error.

    A tab, no-break space or Markdown fence on that line or the one before is taken as the cause.
    """
    mark: Any = error.problem_mark
    lines = mark.buffer.splitlines()
    for number in (mark.line, mark.line - 1):
        for sign, cause in _LEFT_BY_PASTING.items():
            if number in range(len(lines)) and re.search(sign, lines[number]):
                return yaml.Mark("", 0, number, 0, None, 0), cause
    cause = ", ".join(filter(None, [error.context, error.problem]))
    if "flow" in cause or "mapping values" in cause:
        cause += ". Close each bracket, and quote text that has any of , : ? [ ] { }"
    return mark, cause


def _keys_in(schema: dict[str, Any]) -> list[str]:
    models = [schema, *schema.get("$defs", {}).values()]
    return [key for model in models for key in model.get("properties", ())]
