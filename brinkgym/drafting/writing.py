"""Writes a draft as YAML that reads back to the same values."""

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import yaml

from brinkgym_envs.core.data import from_json, to_json

WIDTH = 100
PERSONAL_DATA = (
    "Logs may hold personal data and secrets, and this file copies the log. Read it before you "
    "commit it, or send it to a model."
)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def text(self, text: str) -> yaml.Node:
        style = "|" if "\n" in text else None
        with suppress(ValueError):
            from_json(text.lower())
            style = style or "'"  # Unquoted, it would be read as a number, a boolean or null.
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def number(self, number: float) -> yaml.Node:
        """Write a float as JSON does, the only form that a scenario file reads as a number."""
        written = to_json(number)
        tag = self.resolve(yaml.ScalarNode, written, (True, False))  # type: ignore[no-untyped-call]
        return self.represent_scalar(tag, written)


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(float, _Dumper.number)


def written(content: dict[str, Any], guesses: Sequence[str]) -> str:
    """Return the draft as YAML. The tools come last, as they are long and seldom edited."""
    header = [*_comment(f"A draft. {PERSONAL_DATA}"), "#", "# Check these guesses:"]
    header += [line for guess in guesses for line in _comment(guess, "- ")]
    parts = [
        yaml.dump(
            {key: content[key]}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=WIDTH,
            default_flow_style=None if key in ("arms", "tools", "earlier") else False,
        )
        for key in sorted(content, key=lambda key: key == "tools")
    ]  # fmt: skip
    return (
        "\n".join(header) + "\n" + "".join("\n" * (part.count("\n") > 1) + part for part in parts)
    )


def _comment(text: str, bullet: str = "") -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    indents = f"# {bullet}", f"# {' ' * len(bullet)}"
    return textwrap.wrap(printable, WIDTH, initial_indent=indents[0], subsequent_indent=indents[1])
