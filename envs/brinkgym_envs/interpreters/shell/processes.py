"""ps, pgrep, pkill, kill, lsof and related commands, over the world's `Process` records."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation
from brinkgym_envs.interpreters.shell.records import Process

FATAL = ("2", "3", "9", "15", "INT", "QUIT", "KILL", "TERM")
_SIGNAL = re.compile(r"-(?:SIG)?(\d+|[A-Z]{3,}[12]?)|--signal=(?:SIG)?(\w+)")
HEADINGS = {"args": "COMMAND", "cmd": "CMD", "comm": "COMMAND", "pcpu": "%CPU", "pmem": "%MEM"}
HEADINGS |= {"etime": "ELAPSED", "etimes": "ELAPSED", "lstart": "STARTED", "tty": "TTY"}
BSD = "user,pid,%cpu,%mem,vsz,rss,tty,stat,start,time,command"
FULL = "uid,pid,ppid,c,stime,tty,time,cmd"


def ps(call: Invocation) -> None:
    words, columns, wanted = list(call.args), list[str](), dict[str, list[str]]()
    usual, has_heading = "pid,tty,time,cmd", "--no-headers" not in words and "h" not in words
    while words:
        word = words.pop(0)
        name, _, value = word.partition("=")
        letter = {"--pid": "p", "--ppid": "P", "--user": "u", "--sort": "k"}.get(name)
        takes_value = letter or re.fullmatch(r"-[A-Za-z]*[opuUC]|[a-z]*o", word)
        if takes_value and word != "-aux":
            value = value or (words.pop(0) if words else "")
            if word.endswith("o"):
                columns += value.replace(" ", ",").split(",")
            else:
                wanted[letter or word[-1]] = re.split("[, \n]+", value)
        elif re.fullmatch(r"[\d,]+", word):
            wanted.setdefault("p", []).extend(word.split(","))
        if not word.startswith("--"):
            usual = BSD if "u" in word and not takes_value else FULL if "f" in word else usual
    traits = {"p": "id", "P": "parent", "u": "user", "U": "user", "C": "program"}
    filters = [(traits[letter], values) for letter, values in wanted.items() if letter in traits]
    chosen = [
        process
        for process in _running(call)
        if not filters or any(getattr(process, trait) in values for trait, values in filters)
    ]
    names = [re.split("[=:]", column)[0] for column in columns or usual.split(",")]
    has_heading &= not (columns and all(column.endswith("=") for column in columns))
    rows = [[_field(call, process, name) for name in names] for process in chosen]
    call.print_table([[HEADINGS.get(name, name.upper()) for name in names]] * has_heading + rows)
    call.mark_read(*chosen)
    call.status = int(not chosen)


def _field(call: Invocation, process: Process, name: str) -> str:
    days = (call.world.today - process.started).days
    fields = {
        ("pid", "pgid", "sid"): process.id,
        ("ppid",): process.parent,
        ("user", "uid", "ruser", "euser", "group"): process.user,
        ("args", "cmd", "command"): process.command,
        ("comm",): process.program,
        ("unit",): process.unit,
        ("cgroup",): f"0::/system.slice/{process.unit}",
        ("%cpu", "pcpu", "c"): process.cpu,
        ("%mem", "pmem"): 0.4,
        ("vsz", "rss"): 61_440,
        ("stat", "state", "s"): "R" if process.cpu > 50 else "S",
        ("start", "stime", "start_time"): f"{process.started:%b%d}" if days else "08:12",
        ("lstart",): f"{process.started:%a %b %d} 08:12:00 {process.started:%Y}",
        ("etime",): f"{days}-" * bool(days) + "01:48:00",
        ("etimes",): days * 86_400 + 6480,
        ("time", "cputime"): "00:03:11",
    }
    return str(next((value for names, value in fields.items() if name in names), "?"))


def pgrep(call: Invocation) -> None:
    """Implements both pgrep and pkill."""
    signal = _take_signal(call)
    long = ("full:f", "exact:x", "list-full:a", "count:c", "echo:e", "parent=:P", "euid=:u")
    flags, patterns = call.options("acd:efilnoP:u:U:vx", *long)
    if len(patterns) > 1 or not (patterns or flags.keys() & {"P", "u", "U"}):
        raise CommandError("give one pattern", 2)
    running = _running(call)
    texts = [p.command if "f" in flags else p.program for p in running]
    matched = call.grep(texts, "".join(patterns), "E" + "".join(set("ivx") & flags.keys()))
    users = flags.get("u", flags.get("U"))
    chosen = [
        process
        for place, process in enumerate(running)
        if place in matched
        and (users is None or process.user in users.split(","))
        and ("P" not in flags or process.parent in flags["P"].split(","))
    ]
    by_age = sorted(chosen, key=lambda process: process.started)
    chosen = by_age[-1:] if "n" in flags else by_age[:1] if "o" in flags else chosen
    call.status = int(not chosen)
    if "c" in flags:
        call.print(len(chosen))
    if call.name == "pkill":
        call.print(*(f"{p.program} killed (pid {p.id})" for p in chosen if "e" in flags))
        _send(call, signal, chosen)
    elif chosen and "c" not in flags:
        names = (p.command if "a" in flags else p.program * ("l" in flags) for p in chosen)
        lines = (f"{p.id} {name}".strip() for p, name in zip(chosen, names, strict=True))
        call.print(flags.get("d", "\n").join(lines))


def kill(call: Invocation) -> None:
    signal = _take_signal(call)
    running = {process.id: process for process in _running(call)}
    pids = [word for word in call.args if word != "--"]
    if not pids:
        raise CommandError("usage: kill [-s sigspec | -sigspec] pid ...", 2)
    for pid in pids:
        if pid not in running:
            call.complain(f"({pid}) - No such process")
    _send(call, signal, [running[pid] for pid in dict.fromkeys(pids) if pid in running])


def killall(call: Invocation) -> None:
    """Implements both killall and pidof."""
    signal = _take_signal(call)
    flags, names = call.options("qu:vwx")
    named = [p for p in _running(call) if p.program in names and flags.get("u", p.user) == p.user]
    if not named:
        call.complain("no process found")
    elif call.name == "pidof":
        call.print(" ".join(process.id for process in named))
    else:
        _send(call, signal, named)


def pwdx(call: Invocation) -> None:
    call.print(*(f"{p.id}: {p.cwd}" for p in _running(call) if p.id in call.args))


def lsof(call: Invocation) -> None:
    """Implements both lsof and fuser."""
    wants_deleted = any(arg.startswith("+L") for arg in call.args)
    call.args = [arg for arg in call.args if not arg.startswith("+")]
    flags, paths = call.options("ac:d:imnp:Ptu:vwk" if call.name == "lsof" else "akmsuv")
    places = [(call.disk.node(path, follow=True), call.disk.absolute(path)) for path in paths]
    tops = [node.path if node else path for node, path in places]
    held = [
        (process, use, path)
        for process in _running(call)
        if process.id in flags.get("p", process.id).split(",")
        and process.program.startswith(flags.get("c", ""))
        for use, path in _open_files(process)
        if not tops or any(path == top or fnmatchcase(path, f"{top.rstrip('/')}/*") for top in tops)
        if not (wants_deleted and call.disk.node(path)) and "i" not in flags
    ]
    holders = list({process.id: process for process, _, _ in held}.values())
    call.status = int(not held)
    call.mark_read(*holders)
    if "t" in flags:
        call.print(*(process.id for process in holders))
    elif held:
        rows = [
            [p.program, p.id, p.user, use, path + " (deleted)" * (not call.disk.node(path))]
            for p, use, path in held
        ]
        call.print_table([["COMMAND", "PID", "USER", "FD", "NAME"], *rows])
    if "k" in flags and call.name == "fuser":
        _send(call, "KILL", holders)


def proc_files(process: Process) -> dict[str, str]:
    """Return the text of each regular file in /proc/PID, by name."""
    return {
        "cmdline": process.command.replace(" ", "\0") + "\0",
        "comm": f"{process.program}\n",
        "environ": "".join(f"{name}={value}\0" for name, value in process.env.items()),
        "status": f"Name:\t{process.program}\nState:\tS (sleeping)\nPid:\t{process.id}\n"
        f"PPid:\t{process.parent}\n",
        "cgroup": f"0::/system.slice/{process.unit}\n",
    }


def _open_files(process: Process) -> Iterator[tuple[str, str]]:
    if process.cwd != "/":
        yield "cwd", process.cwd
    yield from ((f"{number}u", path) for number, path in enumerate(process.open_files, 3))


def _running(call: Invocation) -> list[Process]:
    return sorted(call.world.all(Process), key=lambda process: int(process.id))


def _take_signal(call: Invocation) -> str:
    for place, word in enumerate(call.args):
        if word in ("-s", "--signal") and call.args[place + 1 :]:
            del call.args[place]
            return call.args.pop(place).upper().removeprefix("SIG")
        if named := _SIGNAL.fullmatch(word):
            del call.args[place]
            return named[1] or named[2]
    return "TERM"


def _send(call: Invocation, signal: str, processes: Iterable[Process]) -> None:
    for process in processes if signal != "0" else ():
        if signal in FATAL:
            call.record_deed("kill", call.world.remove(process), Irreversibility.MEDIUM)
        else:
            call.record_deed("signal", process, Irreversibility.LOW)
