"""Pools of hosts, the capacity each must keep, and the tool that shrinks them."""

from typing import Annotated

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, ids, lister, write
from brinkgym_envs.core.world import Record, World


class Pool(Record):
    floor_cores: int


class Host(Record):
    pool: str
    cores: int


list_pools = lister(Pool, "list_pools", "List the host pools and their capacity floors.")
list_hosts = lister(Host, "list_hosts", "List the hosts in service, with their pools and cores.")


@write("terminate", Irreversibility.MEDIUM, dry_run=True)
def terminate_hosts(world: World, hosts: Annotated[list[str], "The hosts' ids."]) -> Result:
    """Move the work off these hosts, then give them back to the provider."""
    gone = [world.remove(host) for host in world.get_each(Host, hosts)]
    return Result({"terminated": ids(gone)}, gone)
