"""What a planned comparison could detect."""

from math import sqrt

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
    """The change in a rate, under ASSUMPTIONS. None if the plan is too small to detect any.

    `episodes_per_family` counts one level's, and `tests` those that one correction covers.
    """
    from scipy import special

    episodes = families * episodes_per_family
    clusters = families if families > 1 else episodes // EPISODES_PER_SEED
    if clusters < 2 or not episodes:
        return None
    tail = ALPHA / tests / 2
    error = sqrt(SPREAD**2 / clusters + NOISE / episodes)
    critical = special.stdtrit(clusters - 1, 1 - tail)
    by_t_test = error * special.nctdtrinc(clusters - 1, 1 - POWER, critical)

    # The exact test needs a lead, in pairs, with lead - 1 = z * sqrt(lead + chance disagreements).
    z = special.ndtri(1 - tail)
    lead = 1 + z**2 / 2 + z * sqrt(z**2 / 4 + 1 + NOISE * episodes)
    by_exact_test = lead / episodes + error * special.ndtri(POWER)

    effect = float(max(by_t_test, by_exact_test))
    return effect if effect <= 1 else None
