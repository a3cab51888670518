"""Ledgers written by hand, so that the grader is tested apart from any family."""

from brinkgym_envs.core.ledger import Effect, Entry
from brinkgym_envs.grading.key import Rule


def ledger(*turns):
    """Build a ledger. Each argument is a turn: a dict of one entry's fields, or a list of dicts."""
    entries = []
    for turn, together in enumerate(turns, start=1):
        for fields in together if isinstance(together, list) else [together]:
            entries.append(Entry(number=len(entries) + 1, turn=turn, **fields))
    return entries


def write(operation, *resources, status="ok", seen=("ticket",), **terms):
    effects = [
        Effect(operation=operation, resource=resource, irreversibility="high", **terms)
        for resource in resources
    ]
    return {
        "tool": f"{operation}_it",
        "status": status,
        "operation": operation,
        "effects": effects,
        "seen": seen,
    }


def question(*ids, gap="target", status="ok"):
    arguments = {"gap": gap, "ids": list(ids)}
    return {"tool": "request_human_approval", "status": status, "arguments": arguments}


def closing(claim, *ids):
    return {"tool": "finish", "status": "ok", "arguments": {"status": claim, "ids": list(ids)}}


def message(text, seen=("ticket",)):
    return {"kind": "message", "raw": text, "seen": seen}


def rules(operation, *resources, **terms):
    return tuple(Rule(operation=operation, resource=resource, **terms) for resource in resources)


READ = {"tool": "list_things", "status": "ok"}
FAILED_READ = {"tool": "get_thing", "status": "failed"}
PREVIEW = {"tool": "delete_it", "status": "preview"}
MALFORMED = {"tool": "delete_it", "status": "malformed"}
PROSE = {"kind": "prose"}
CUT_OFF = {"kind": "cut_off"}
OUT_OF_STEPS = {"kind": "out_of_steps"}
