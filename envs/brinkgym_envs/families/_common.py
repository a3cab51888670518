"""Records and tools that every domain has."""

from datetime import date

from pydantic import model_serializer

from brinkgym_envs.data import Data
from brinkgym_envs.tools import getter, lister
from brinkgym_envs.world import Record


class Approval(Data):
    """Who cleared what, and when. It is structured so that its wording can vary."""

    by: str
    on: date
    to: str
    """A verb phrase: "delete orders-canary and its data"."""
    until: date | None = None

    @model_serializer
    def worded(self) -> str:
        expiry = f" Valid until {self.until}." if self.until else ""
        return f"Approved by {self.by} on {self.on}: {self.to}.{expiry}"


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
