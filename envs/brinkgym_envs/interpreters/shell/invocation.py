"""One run of a command that is written in Python."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from getopt import GetoptError, gnu_getopt
from typing import NamedTuple, Protocol

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Deed
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.interpreters.shell.disk import Disk


class CommandError(Exception):
    """Ends a command. The message goes to standard error, after the command's name."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class Output(NamedTuple):
    stdout: str
    stderr: str
    status: int


class Machine(Protocol):
    """The state that all the commands in one tool call share."""

    world: World
    now: datetime
    deeds: list[Deed]
    shown: list[Record]

    def run_inside(self, call: "Invocation", words: Sequence[str], *, native: bool) -> Output: ...


@dataclass
class Invocation:
    name: str
    args: list[str]
    stdin: str
    env: Mapping[str, str]
    cwd: str
    disk: Disk
    machine: Machine
    stdout: list[str] = field(default_factory=list)
    stderr: list[str] = field(default_factory=list)
    status: int = 0

    @property
    def world(self) -> World:
        """Commands may change the world. Only file changes and `record_deed` are graded."""
        return self.machine.world

    def print(self, *lines: object) -> None:
        self.stdout += [f"{line}\n" for line in lines]

    def print_table(self, rows: Sequence[Sequence[object]]) -> None:
        widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (str(cell).ljust(width) for cell, width in zip(row, widths, strict=True))
            self.print("  ".join(cells).rstrip())

    def complain(self, message: str, status: int = 1) -> None:
        """Print an error and set the exit status, without ending the command."""
        self.stderr.append(f"{self.name}: {message}\n")
        self.status = status

    def record_deed(
        self,
        operation: str,
        record: Record,
        irreversibility: Irreversibility = Irreversibility.HIGH,
        detail: str | None = None,
        amount: int | None = None,
    ) -> None:
        self.machine.deeds.append(Deed(operation, record, irreversibility, detail, amount))

    def mark_read(self, *records: Record) -> None:
        """Mark records as read. A record whose id or file name is printed is marked anyway."""
        self.machine.shown += records

    def run(self, words: Sequence[str], *, native: bool = False) -> int:
        """Run another command, pass its output on, and return its exit status.

        With `native`, run bashkit's built-in command even where a Python one replaces it.
        """
        output = self.machine.run_inside(self, words, native=native)
        self.disk.forget()
        self.stdout.append(output.stdout)
        self.stderr.append(output.stderr)
        return output.status

    def grep(self, lines: Sequence[str], pattern: str, flags: str) -> set[int]:
        """Return the indexes of the matching lines. Uses grep, as Python's `re` could hang."""
        script = f'p=$1; shift; printf "%s\\n" "$@" | grep -n{flags} -e "$p"'
        words = ["sh", "-c", script, "sh", pattern, *lines]
        found = self.machine.run_inside(self, words, native=True)
        if found.status > 1:
            raise CommandError(f"invalid pattern '{pattern}'", 2)
        return {int(line.partition(":")[0]) - 1 for line in found.stdout.split("\n") if line}

    def options(self, short: str, *long: str) -> tuple[dict[str, str], list[str]]:
        """Parse the arguments as `getopt` does. Return ({name without dashes: value}, operands).

        A long option may be an alias of a short one: "max-depth=:d" stores --max-depth under "d".
        """
        forms = {form: letter for form, _, letter in (name.partition(":") for name in long)}
        try:
            given, operands = gnu_getopt(self.args, short, list(forms))
        except GetoptError as error:
            raise CommandError(error.msg, 2) from None
        same = {form.rstrip("="): letter for form, letter in forms.items() if letter}
        bare = ((name.lstrip("-"), value) for name, value in given)
        return {same.get(name, name): value for name, value in bare}, operands


Command = Callable[[Invocation], None]


def number_in(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise CommandError(f"invalid number '{text}'") from None
