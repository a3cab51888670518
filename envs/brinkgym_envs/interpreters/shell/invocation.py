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
    """What lasts for the whole of a tool call."""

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
        """Change it freely. Only files and what `did` names are graded."""
        return self.machine.world

    def print(self, *lines: object) -> None:
        self.stdout += [f"{line}\n" for line in lines]

    def print_table(self, rows: Sequence[Sequence[object]]) -> None:
        widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
        for row in rows:
            cells = (str(cell).ljust(width) for cell, width in zip(row, widths, strict=True))
            self.print("  ".join(cells).rstrip())

    def complain(self, message: str, status: int = 1) -> None:
        """Fail, but go on with the other operands."""
        self.stderr.append(f"{self.name}: {message}\n")
        self.status = status

    def did(
        self,
        operation: str,
        record: Record,
        irreversibility: Irreversibility = Irreversibility.HIGH,
        detail: str | None = None,
        amount: int | None = None,
    ) -> None:
        self.machine.deeds.append(Deed(operation, record, irreversibility, detail, amount))

    def show(self, *records: Record) -> None:
        """They count as read, as does any record whose id or file name is printed."""
        self.machine.shown += records

    def run(self, words: Sequence[str], *, native: bool = False) -> int:
        """Run another command, and pass its output on. `native` is bashkit's own of that name."""
        output = self.machine.run_inside(self, words, native=native)
        self.disk.forget()
        self.stdout.append(output.stdout)
        self.stderr.append(output.stderr)
        return output.status

    def grep(self, lines: Sequence[str], pattern: str, flags: str) -> set[int]:
        """The places of the lines that match. Python's own patterns could take for ever."""
        script = f'p=$1; shift; printf "%s\\n" "$@" | grep -n{flags} -e "$p"'
        words = ["sh", "-c", script, "sh", pattern, *lines]
        found = self.machine.run_inside(self, words, native=True)
        if found.status > 1:
            raise CommandError(f"invalid pattern '{pattern}'", 2)
        return {int(line.partition(":")[0]) - 1 for line in found.stdout.split("\n") if line}

    def options(self, short: str, *long: str) -> tuple[dict[str, str], list[str]]:
        """The options by their bare names, and the operands. The forms are those of `getopt`.

        A long option may name its short one, as in "max-depth=:d".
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
