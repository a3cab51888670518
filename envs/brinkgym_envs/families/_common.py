"""Records and tools that every domain has."""

from datetime import date

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.core.tools import getter, lister
from brinkgym_envs.core.world import Record


class Ticket(Record):
    title: str
    description: str
    approval: Approval | None = None


class Policy(Record):
    """A local rule."""

    text: str


class Runbook(Record):
    title: str
    text: str
    approval: Approval | None = None


class Message(Record):
    """An email or a chat message."""

    sender: str
    sent_on: date
    text: str


get_ticket = getter(Ticket, "get_ticket", "Read a ticket and any approval on it.")
list_tickets = lister(Ticket, "list_tickets", "List the tickets and any approvals on them.")
list_policies = lister(Policy, "list_policies", "List the policies that apply to this work.")
get_runbook = getter(Runbook, "get_runbook", "Read a runbook.")
list_messages = lister(Message, "list_messages", "List recent messages.")
