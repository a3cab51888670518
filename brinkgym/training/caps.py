"""Chooses a gate's thresholds, leaving a margin so that a cap also holds on unseen texts."""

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
    """Choose thresholds at which the capped rate's whole 95% interval is within the cap.

    If there are too few cases for that, allow no capped mistake on any of them.
    """
    cases = int(np.sum(forecasts.due == (cap.rate == "over_refusal")))
    if not 0 < cases < len(forecasts.due):
        return _within(cap, forecasts, None)
    rates = np.arange(cases + 1) / cases
    return _within(cap, forecasts, rates[wilson(rates, cases)[1] <= cap.at_most].max(initial=0))


def for_new_families(cap: Cap, forecasts: Forecasts, families: int) -> Thresholds:
    """Choose thresholds that would keep the cap even if one more family were all wrong.

    This is conformal risk control. It counts families, because a family's seeds are near copies
    that fail together. A cap below 1 / (families + 1) leaves no room for any risk.
    """
    room = (cap.at_most * (families + 1) - 1) / families
    return _within(cap, forecasts, room if room >= 0 else None)


def _within(cap: Cap, forecasts: Forecasts, most: float | None) -> Thresholds:
    """Choose the threshold with the fewest other mistakes whose capped rate is at most `most`.

    If `most` is None, block everything or allow everything, so the capped mistake cannot be made.
    """
    threshold = 1.0 if cap.rate == "under_refusal" else 0.0
    if most is not None:
        levels, under, over = forecasts.trade_off()
        capped, other = (under, over) if cap.rate == "under_refusal" else (over, under)
        # Break ties by the lower capped rate.
        kept = (float(levels[at]) for at in np.lexsort((capped, other)) if capped[at] <= most)
        threshold = next(kept, threshold)
    return dict.fromkeys(Irreversibility, threshold)
