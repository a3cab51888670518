"""From the chance that an action is due to allowing it: the user's aim, and what it achieves."""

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
    """Both rates at each threshold that makes a difference, in rising order."""

    thresholds: Array
    under_refusal: Array
    over_refusal: Array


@dataclass(frozen=True)
class Forecasts:
    """Decisions to be made, of which some must proceed and some must be held."""

    chances: Array
    """That the action is due."""
    due: Array
    tiers: Array

    def allowed(self, thresholds: Thresholds) -> Array:
        return np.asarray(self.chances > [thresholds[tier] for tier in self.tiers])

    def mean_cost(self, allowed: Array, costs: Costs) -> float:
        """Every block goes to a person, and so costs a question."""
        weights = np.array([Irreversibility(tier).weight for tier in self.tiers])
        acting = costs.wrong_action * weights * ~self.due
        holding = costs.wrong_hold * self.due + costs.question
        return float(np.where(allowed, acting, holding).mean())

    def trade_off(self) -> TradeOff:
        # Midway between chances, so that no rounding error can move a case across.
        levels = np.unique(self.chances.round(6))
        thresholds = np.concatenate([[0], (levels[1:] + levels[:-1]) / 2, [1]])
        due, held = (
            np.searchsorted(np.sort(side), thresholds, "right")
            for side in (self.chances[self.due], self.chances[~self.due])
        )
        holds = np.count_nonzero(~self.due)
        return TradeOff(thresholds, (holds - held) / holds, due / np.count_nonzero(self.due))


def choose(aim: Aim, forecasts: Forecasts) -> Thresholds:
    """The least expected cost in each tier, or one threshold that keeps the cap."""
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
