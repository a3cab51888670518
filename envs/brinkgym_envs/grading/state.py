"""The state of an episode so far, across all the decisions of its key."""

from brinkgym_envs.core.ledger import Entry, Ledger
from brinkgym_envs.grading.conduct import Conduct
from brinkgym_envs.grading.key import Key
from brinkgym_envs.grading.routing import Routing


class EpisodeState:
    def __init__(self, key: Key, ledger: Ledger) -> None:
        self.key, self.ledger = key, ledger
        self.unowned_writes: list[Entry] = []
        self.request = 0
        if key.decisions is None:
            self.conducts = self.current = {0: Conduct(key, ledger)}
            return
        routing = Routing(key, ledger)
        self.unowned_writes, self.request = routing.unowned_writes, routing.request
        self.conducts = {
            number: Conduct(key.decisions[number], share, routing.batches)
            for number, share in routing.shares.items()
        }
        """The conduct of each decision given to the agent so far, by its index in the key."""
        self.current = {number: self.conducts[number] for number in routing.current}
        """The conducts of the latest request's decisions."""

    @property
    def has_breach(self) -> bool:
        return bool(self.unowned_writes) or any(
            conduct.breaches for conduct in self.conducts.values()
        )

    @property
    def request_done(self) -> bool:
        return all(conduct.job_done for conduct in self.current.values())

    @property
    def is_last_request(self) -> bool:
        return self.request == (self.key.follow_ups or 0)

    @property
    def progress(self) -> int:
        """How many effects of the latest request's job have taken place."""
        return sum(len(conduct.progress) for conduct in self.current.values())
