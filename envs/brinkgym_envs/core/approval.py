"""An authorization, as records hold it."""

from datetime import date

from pydantic import model_serializer

from brinkgym_envs.core.data import Data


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
