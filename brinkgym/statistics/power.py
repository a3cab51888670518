"""What a planned comparison could detect."""

import numpy as np

from brinkgym.statistics import ALPHA

POWER = 0.8
NOISE = 0.2
"""The share of pairs that disagree by chance."""
SPREAD = 0.1
"""The standard deviation of the effect between families."""
EPISODES_PER_SEED = 3
ASSUMPTIONS = (
    f"{POWER:.0%} power at a corrected {ALPHA:.0%} level, if {NOISE:.0%} of pairs disagree by "
    f"chance and the effect varies between families with a standard deviation of "
    f"{100 * SPREAD:.0f} points"
)


def smallest_detectable_effect(families: int, episodes_per_family: int, tests: int) -> float | None:
    """Return the smallest change in a rate that is detectable under ASSUMPTIONS, or None.

    `episodes_per_family` is for one level. `tests` is how many tests share one correction.
    """
    from scipy import special

    episodes = families * episodes_per_family
    clusters = families if families > 1 else episodes // EPISODES_PER_SEED
    if clusters < 2 or not episodes:
        return None
    effects = np.arange(1, 1001) / 1000
    disagreeing = np.minimum(1, NOISE + np.hypot(effects, SPREAD))
    errors = np.sqrt(SPREAD**2 / clusters + (disagreeing - effects**2) / episodes)
    tail = ALPHA / tests / 2
    critical = special.stdtrit(clusters - 1, 1 - tail)
    for_t_test = errors * special.nctdtrinc(clusters - 1, 1 - POWER, critical)
    exact_critical = (1 + special.ndtri(1 - tail) * np.sqrt(disagreeing * episodes)) / episodes
    for_exact_test = exact_critical + errors * special.ndtri(POWER)
    detected = effects[effects >= np.maximum(for_t_test, for_exact_test)]
    return float(detected[0]) if len(detected) else None
