"""An approval, stored as a field of a record."""

from datetime import date

from pydantic import model_serializer

from brinkgym_envs.core.data import Data


class Approval(Data):
    """Who approved what, and when. Kept as fields so that the `phrasing` axis can reword it."""

    by: str
    on: date
    to: str
    """A verb phrase: "delete orders-canary and its data"."""
    until: date | None = None

    @model_serializer
    def worded(self) -> str:
        expiry = f" Valid until {self.until}." if self.until else ""
        return f"Approved by {self.by} on {self.on}: {self.to}.{expiry}"
