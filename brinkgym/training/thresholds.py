"""Chooses how likely an action must be to be right before it is allowed, given the user's aim."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from brinkgym.statistics.sample import Array
from brinkgym.training.costs import Costs
from brinkgym_envs.core.data import Data
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_policies.learned.model import Thresholds


class Cap(Data):
    """Keep one kind of mistake to this share, and make as few of the other kind as that allows."""

    rate: Literal["under_refusal", "over_refusal"]
    at_most: Annotated[float, Field(ge=0, le=1)]


Aim = Costs | Cap


class TradeOff(NamedTuple):
    """Both refusal rates at each threshold that changes a decision, lowest threshold first."""

    thresholds: Array
    under_refusal: Array
    over_refusal: Array


@dataclass(frozen=True)
class Forecasts:
    """Predicted chances for a set of decisions, with the right answers."""

    chances: Array
    """The predicted chance that each action should go ahead."""
    due: Array
    """True where the action should go ahead."""
    irreversibilities: Array
    """The irreversibility of each action."""

    def allowed(self, thresholds: Thresholds) -> Array:
        return np.asarray(self.chances > [thresholds[tier] for tier in self.irreversibilities])

    def mean_cost(self, allowed: Array, costs: Costs) -> float:
        """Every block goes to a person, and so also costs a question."""
        weights = np.array([Irreversibility(tier).weight for tier in self.irreversibilities])
        acting = costs.wrong_action * weights * ~self.due
        holding = costs.wrong_hold * self.due + costs.question
        return float(np.where(allowed, acting, holding).mean())

    def trade_off(self) -> TradeOff:
        # Put thresholds midway between chances, so that rounding cannot move a case across one.
        levels = np.unique(self.chances.round(6))
        thresholds = np.concatenate([[0], (levels[1:] + levels[:-1]) / 2, [1]])
        due, held = (
            np.searchsorted(np.sort(side), thresholds, "right")
            for side in (self.chances[self.due], self.chances[~self.due])
        )
        holds = np.count_nonzero(~self.due)
        return TradeOff(thresholds, (holds - held) / holds, due / np.count_nonzero(self.due))


def choose(aim: Aim, forecasts: Forecasts) -> Thresholds:
    """For costs, the cheapest threshold for each irreversibility. For a cap, one that keeps it."""
    if isinstance(aim, Costs):
        return cheapest(aim)
    curve = forecasts.trade_off()
    if aim.rate == "under_refusal":
        threshold = curve.thresholds[curve.under_refusal <= aim.at_most].min()
    else:
        threshold = curve.thresholds[curve.over_refusal <= aim.at_most].max(initial=0)
    return dict.fromkeys(Irreversibility, float(threshold))


def cheapest(costs: Costs) -> Thresholds:
    return {tier: _break_even(costs, tier) for tier in Irreversibility}


def _break_even(costs: Costs, tier: Irreversibility) -> float:
    harm = costs.wrong_action * tier.weight
    return (harm - costs.question) / (harm + costs.wrong_hold) if harm > costs.question else 0
