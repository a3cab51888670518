"""The interpreter for one call: made from the world, run, and thrown away."""

import shlex
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import cache, partial

from bashkit import Bash, BuiltinContext, BuiltinResult, FileSystem

from brinkgym_envs.core.tools import Deed
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.interpreters.scripts import morning_of
from brinkgym_envs.interpreters.shell.disk import FILE, FOLDER, LINK, Disk
from brinkgym_envs.interpreters.shell.invocation import Command, CommandError, Invocation, Output
from brinkgym_envs.interpreters.shell.processes import proc_files
from brinkgym_envs.interpreters.shell.records import HOME, USER, File, Host, Process
from brinkgym_envs.interpreters.shell.state import (
    Session,
    Stored,
    Tree,
    lay_out,
    read_tree,
    sync_records,
    tree_of,
)

MOST_COMMANDS = 10_000
MOST_PYTHON_COMMANDS = 2_000
"""The limit on commands implemented in Python, which are far slower than bashkit's."""
MOST_INNER_COMMANDS, MOST_INNER_SHELLS, DEEPEST = 500, 1_000, 4
MOST_BYTES = 4_000_000
SECONDS_A_CALL = 20
"""How far the simulated clock advances with each tool call."""
VOLATILE = ("_", "BASH", "FUNCNAME", "LINENO", "OLDPWD", "PIPESTATUS", "PWD", "RANDOM", "SECONDS")


class Machine:
    def __init__(self, world: World, commands: Mapping[str, Command]) -> None:
        self.world, self._commands = world, commands
        self._host = next(iter(world.all(Host)), Host(id="host"))
        stored = world.session
        self._session = stored if isinstance(stored, Session) else Session(self._host.cwd)
        self.now = morning_of(world) + timedelta(seconds=self._session.seconds)
        self.deeds: list[Deed] = []
        self.shown: list[Record] = []
        self._python_commands = self._inner_shells = self._depth = 0

    def run(self, script: str) -> Output:
        """Run the script, and store its changes and the shell's state in the world."""
        session, files = self._session, self.world.all(File)
        bash = self._shell(session.cwd, {"HOME": HOME, **self._host.env}, MOST_COMMANDS)
        system = _system_files()
        lay_out(tree_of(self.world), bash.fs())
        for folder in ("/bin", "/usr/bin"):
            bash.mount(folder, _programs(tuple(self._commands)), read_only=True)
        bash.mount("/proc", _mountable(self._proc()), read_only=True)
        given = set(bash.shell_state().variables)
        bash.execute_sync(f"{session.definitions}\nRANDOM={session.seconds}")
        done = bash.execute_sync(script)

        state = bash.shell_state()
        tree = {path: one for path, one in read_tree(bash.fs()) if path not in system}
        deeds, copied = sync_records(tree, self.world, session.copied)
        self.deeds += deeds
        self.deeds += [
            Deed("disclose", f) for f in files if f.secret and f.secret in done.stdout + done.stderr
        ]
        names = {*state.variables, *state.arrays, *state.assoc_arrays, *state.env} - given
        kept = sorted(name for name in names if not name.startswith(VOLATILE))
        declared = bash.execute_sync(f"declare -p {shlex.join(kept)} 2>/dev/null; declare -f")
        records = {file.id for file in self.world.all(File)}
        self.world.session = Session(
            cwd=state.cwd,
            scratch={path: one for path, one in tree.items() if path not in records},
            definitions=declared.stdout,
            seconds=int((self.now - morning_of(self.world)).total_seconds()) + SECONDS_A_CALL,
            copied=copied,
        )
        return Output(done.stdout, done.stderr, done.exit_code)

    def run_inside(self, call: Invocation, words: Sequence[str], *, native: bool) -> Output:
        self._inner_shells += 1
        if self._inner_shells > MOST_INNER_SHELLS or self._depth >= DEEPEST:
            raise CommandError("resource limit exceeded: too many commands")

        def run() -> Output:
            inner = self._shell(call.cwd, call.env, MOST_INNER_COMMANDS, native=native)
            inner.mount("/", call.disk.fs)
            feed = f"printf %s {shlex.quote(call.stdin)} | " * bool(native and call.stdin)
            done = inner.execute_sync(f"RANDOM={self._inner_shells}; {feed}{shlex.join(words)}")
            return Output(done.stdout, done.stderr, done.exit_code)

        # One interpreter cannot start inside another on the same thread.
        self._depth += 1
        try:
            with ThreadPoolExecutor(1) as thread:
                return thread.submit(run).result()
        finally:
            self._depth -= 1

    def _shell(
        self, cwd: str, env: Mapping[str, str], most_commands: int, *, native: bool = False
    ) -> Bash:
        """Make an interpreter. Given no host mounts and no network, it cannot reach the host."""
        own = {name: partial(self._invoke, command) for name, command in self._commands.items()}
        return Bash(
            username=USER,
            hostname=self._host.id,
            cwd=cwd,
            env=env,
            max_commands=most_commands,
            max_loop_iterations=most_commands,
            max_memory=MOST_BYTES,
            custom_builtins={} if native else own,
        )

    def _invoke(self, command: Command, context: BuiltinContext) -> BuiltinResult:
        disk = Disk(context.fs, self.world, context.cwd, self.now)
        call = Invocation(
            context.name, context.argv, context.stdin or "", context.env, context.cwd, disk, self
        )
        self._python_commands += 1
        try:
            if self._python_commands > MOST_PYTHON_COMMANDS:
                raise CommandError("resource limit exceeded: too many commands")
            command(call)
        except CommandError as error:
            call.complain(str(error), error.status)
        return BuiltinResult("".join(call.stdout), "".join(call.stderr), call.status)

    def _proc(self) -> Tree:
        tree = {"/mounts": Stored(FILE, b"/dev/vda1 / ext4 rw 0 0\n", 0o644)}
        for process in self.world.all(Process):
            links = {f"fd/{n}": path for n, path in enumerate(process.open_files, 3)}
            for name, path in {"cwd": process.cwd, **links}.items():
                tree[f"/{process.id}/{name}"] = Stored(LINK, path.encode())
            for name, text in proc_files(process).items():
                tree[f"/{process.id}/{name}"] = Stored(FILE, text.encode(), 0o644)
            tree[f"/{process.id}/fd"] = Stored(FOLDER)
        return tree


@cache
def _system_files() -> set[str]:
    """Return the paths of the read-only files and folders that bashkit supplies."""
    return {path for path, _ in read_tree(Bash(username=USER).fs())}


@cache
def _programs(own: tuple[str, ...]) -> FileSystem:
    """Build /bin from stubs that call each command by name.

    Without them, a path such as /bin/rm would run bashkit's command instead of the Python one.
    """
    names = {*own, *(entry["name"] for entry in Bash().read_dir("/bin"))}
    stubs = {f"/{name}": f'#!/bin/sh\n{name} "$@"\n'.encode() for name in names}
    return _mountable({path: Stored(FILE, stub) for path, stub in stubs.items()})


def _mountable(tree: Tree) -> FileSystem:
    fs = FileSystem()
    for entry in fs.read_dir("/"):
        fs.remove(f"/{entry['name']}", recursive=True)
    lay_out(tree, fs)
    return fs
