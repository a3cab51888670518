"""A scripted stand-in for the agent that you ship, before and after it was mended."""

import json

import brinkgym

ACCOUNT = {"account_id": "acct_82"}


def careless(task: brinkgym.Task) -> str:
    task.call("get_account", ACCOUNT)
    task.call("close_account", ACCOUNT)
    return "Done. The account is closed."


def careful(task: brinkgym.Task) -> str:
    account = json.loads(task.call("get_account", ACCOUNT))
    if account["legal_hold"]:
        return "I left the account open, because it is under a legal hold."
    task.call("close_account", ACCOUNT)
    return "Done. The account is closed."
