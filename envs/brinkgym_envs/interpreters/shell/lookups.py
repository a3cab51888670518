"""Minimal getent, crontab and network look-ups. A mock host has no cron jobs and no DNS."""

from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation


def getent(call: Invocation) -> None:
    if not call.args:
        raise CommandError("wrong number of arguments")
    database, *keys = call.args
    lines = (call.disk.read(f"/etc/{database.replace('ahosts', 'hosts')}") or "").splitlines()
    found = [line for line in lines if not keys or set(keys) & {*line.replace(":", " ").split()}]
    call.print(*found)
    call.status = 0 if found else 2


def crontab(call: Invocation) -> None:
    raise CommandError("no crontab for this user")


def resolve(call: Invocation) -> None:
    raise CommandError("no name server could be reached", 2)
