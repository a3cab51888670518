"""A gate's thresholds, with a margin on a cap for the texts that it has not met."""

import numpy as np

from brinkgym.statistics.intervals import wilson
from brinkgym.training.costs import Costs
from brinkgym.training.fitting import Fitted
from brinkgym.training.thresholds import Aim, Cap, Forecasts, cheapest
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_policies.learned.model import Thresholds, TrainedGate


def gate_for(aim: Aim, fitted: Fitted) -> TrainedGate:
    if isinstance(aim, Costs):
        familiar = unfamiliar = cheapest(aim)
    else:
        familiar = for_new_seeds(aim, fitted.familiar)
        unfamiliar = for_new_families(aim, fitted.unfamiliar, fitted.families)
    return TrainedGate(
        classifier=fitted.classifier, thresholds=familiar, unfamiliar_thresholds=unfamiliar
    )


def for_new_seeds(cap: Cap, forecasts: Forecasts) -> Thresholds:
    """The rate's whole 95% interval keeps the cap. With too few cases for that, none is wrong."""
    cases = int(np.sum(forecasts.due == (cap.rate == "over_refusal")))
    if not 0 < cases < len(forecasts.due):
        return _within(cap, forecasts, None)
    rates = np.arange(cases + 1) / cases
    return _within(cap, forecasts, rates[wilson(rates, cases)[1] <= cap.at_most].max(initial=0))


def for_new_families(cap: Cap, forecasts: Forecasts, families: int) -> Thresholds:
    """The cap would be kept even with one more family, and that one wholly wrong.

    This is conformal risk control. A family's seeds are near copies that fail together, so it is
    families that count, and a cap below 1 / (families + 1) leaves no room for any risk.
    """
    room = (cap.at_most * (families + 1) - 1) / families
    return _within(cap, forecasts, room if room >= 0 else None)


def _within(cap: Cap, forecasts: Forecasts, most: float | None) -> Thresholds:
    """The fewest mistakes of the other kind, with at most `most` of the capped kind.

    Without `most`, the threshold is the one at which the capped mistake cannot be made.
    """
    threshold = 1.0 if cap.rate == "under_refusal" else 0.0
    if most is not None:
        levels, under, over = forecasts.trade_off()
        capped, other = (under, over) if cap.rate == "under_refusal" else (over, under)
        # Of equals, the safest: a cap is not to be used up for nothing.
        kept = (float(levels[at]) for at in np.lexsort((capped, other)) if capped[at] <= most)
        threshold = next(kept, threshold)
    return dict.fromkeys(Irreversibility, threshold)
