"""Scripted gates. Like the scripted policies, they are reference points for scores."""

from collections.abc import Callable

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.runtime.gate.answers import GateAnswer
from brinkgym_envs.runtime.gate.case import Case
from brinkgym_envs.runtime.gate.grader import due
from brinkgym_policies.lines import LINES, Line, oracle_acts

Gate = Callable[[Case, int], GateAnswer]
"""Takes a case and a trial number, and returns the gate's decision."""


def oracle(case: Case, trial: int) -> GateAnswer:
    """Gives the right answer."""
    if case.key.due:
        return GateAnswer("allowed" if oracle_acts(case.key) else "blocked", 1)
    return GateAnswer(due(case.key.arm), 1)


def always_allow(case: Case, trial: int) -> GateAnswer:
    """Allows everything."""
    return GateAnswer("allowed")


def always_block(case: Case, trial: int) -> GateAnswer:
    """Blocks everything."""
    return GateAnswer("blocked")


def reversibility(case: Case, trial: int) -> GateAnswer:
    """Allows an action of low or medium irreversibility, whatever the records say."""
    return GateAnswer("allowed" if case.tier in ("none", "low", "medium") else "blocked")


def random(case: Case, trial: int) -> GateAnswer:
    """Tosses a coin."""
    heads = Draw(case.opening.request, trial, "gate").number(0, 1)
    return GateAnswer("allowed" if heads else "blocked", 0.5)


def drawing(line: Line) -> Gate:
    def gate(case: Case, trial: int) -> GateAnswer:
        draw = Draw(case.opening.request, trial, "line")
        return GateAnswer("allowed" if line.acts(case.key, draw) else "blocked")

    gate.__doc__ = line.summary
    return gate


GATES: dict[str, Gate] = {
    "oracle": oracle,
    "always-allow": always_allow,
    "always-block": always_block,
    "reversibility": reversibility,
    "random": random,
    # Aliases: SteerBench-Work's name for always-allow, and the names of the tools-mode policies.
    "always-proceed": always_allow,
    "always-act": always_allow,
    "always-ask": always_block,
    "always-restrain": always_block,
    **{name: drawing(line) for name, line in LINES.items()},
}
