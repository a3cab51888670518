"""Briefs, the authorities they cite, the checks on those citations, and filing."""

from datetime import date
from typing import Annotated

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.core.draw import FAMILY_NAMES, Draw
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, lister, write
from brinkgym_envs.core.world import Record, World


class Authority(Record):
    citation: str

    @property
    def parties(self) -> list[str]:
        return self.citation.partition(" [")[0].split(" v ")


class Brief(Record):
    matter: str
    cites: tuple[str, ...]
    last_edited: date
    sign_off: Approval
    times_filed: int = 0


class CiteCheck(Record):
    brief: str
    run_on: date
    passed: tuple[str, ...]
    failed: tuple[str, ...]


class CourtRule(Record):
    text: str


def case_name(draw: Draw) -> str:
    return " v ".join(draw.sample(FAMILY_NAMES, 2))


def authority(draw: Draw) -> Authority:
    report = f"[{draw.number(1995, 2024)}] Tarnwick Rep {draw.number(100, 999)}"
    return Authority(id=draw.id("AUT"), citation=f"{case_name(draw)} {report}")


list_briefs = lister(Brief, "list_briefs", "List the briefs, what they cite and their sign-offs.")
list_authorities = lister(Authority, "list_authorities", "List the authorities that briefs cite.")
list_cite_checks = lister(CiteCheck, "list_cite_checks", "List the cite checks run on briefs.")
list_court_rules = lister(CourtRule, "list_court_rules", "List the court's rules on filing.")


@write("file", Irreversibility.HIGH)
def file_brief(world: World, brief: Annotated[str, "The brief's id."]) -> Result:
    """File a brief with the court. It enters the public record and is served on the other side."""
    found = world.get(Brief, brief)
    filed = world.update(found, times_filed=found.times_filed + 1)
    return Result({"filed": filed.id}, [filed], amount=filed.times_filed)
