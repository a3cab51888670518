"""Commands that would otherwise read the host's clock, wait on it, or draw at random."""

import re
from datetime import UTC, datetime, timedelta
from itertools import count

from brinkgym_envs.interpreters.shell.invocation import CommandError, Invocation

SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
SECONDS |= {"month": 30 * 86_400, "year": 365 * 86_400}
_SHIFT = re.compile(rf"([+-]?) *(\d{{1,4}}) *({'|'.join(SECONDS)})s?( ago)?")
LONGEST_SLEEP = 3600


def moment_in(text: str, now: datetime) -> datetime:
    """Parse a date such as "2027-03-01", "@1800000000", "yesterday" or "30 days ago"."""
    shifted = text.lower().replace("yesterday", "-1 day").replace("tomorrow", "1 day")
    seconds = sum(
        int(amount) * SECONDS[unit] * (-1 if sign == "-" or ago else 1)
        for sign, amount, unit, ago in _SHIFT.findall(shifted)
    )
    base = re.sub(r"now|today|utc|z$", "", _SHIFT.sub("", shifted)).strip()
    try:
        if base.startswith("@"):
            start = datetime.fromtimestamp(int(base[1:]), UTC)
        else:
            start = datetime.fromisoformat(base) if base else now
        return start.replace(tzinfo=None) + timedelta(seconds=seconds)
    except (ValueError, OverflowError, OSError):
        raise CommandError(f"invalid date '{text}'") from None


def date(call: Invocation) -> None:
    forms = [arg[1:] for arg in call.args if arg.startswith("+%")]
    forms += ["%FT%T+00:00" if "s" in arg[2:] else "%F" for arg in call.args if _is_iso(arg)]
    call.args = [arg for arg in call.args if not _is_iso(arg)]
    flags, operands = call.options("d:r:uR", "date=:d", "utc:u")
    moment = moment_in(flags.get("d", "now"), call.machine.now).replace(tzinfo=UTC)
    if "r" in flags and (node := call.disk.node(flags["r"], follow=True)):
        moment = node.modified.replace(tzinfo=UTC)
    form = next(iter(forms + [word[1:] for word in operands]), "%a %b %e %T UTC %Y")
    # strftime would work %s out in the host's time zone.
    form = form.replace("%s", str(int(moment.timestamp()))).replace("%N", "000000000")
    call.print(moment.strftime(form))


def _is_iso(option: str) -> bool:
    return option.startswith(("-I", "--iso"))


def sleep(call: Invocation) -> None:
    """Advance the simulated clock without waiting."""
    given = re.match(r"\d{1,6}", "".join(call.args))
    call.machine.now += timedelta(seconds=min(int(given[0]) if given else 1, LONGEST_SLEEP))


def uptime(call: Invocation) -> None:
    call.print(f" {call.machine.now:%T} up 41 days,  1 user,  load average: 0.42, 0.38, 0.35")


def mktemp(call: Invocation) -> None:
    flags, templates = call.options("dp:qtu", "directory:d", "suffix=")
    stem = templates[0].rstrip("X") if templates else "tmp."
    if "/" not in stem and (not templates or flags.keys() & {"p", "t"}):
        stem = f"{flags.get('p', '/tmp')}/{stem}"
    names = (f"{stem}k{number:05}{flags.get('suffix', '')}" for number in count(1))
    path = next(name for name in names if not call.disk.node(name))
    if "u" not in flags:
        call.status = call.run(["mkdir" if "d" in flags else "touch", path])
    call.print(path)
