"""Hypothesis strategies for scenarios, and for plays of them."""

from collections.abc import Callable, Sequence

from hypothesis import strategies as st

from brinkgym.testing import drawing
from brinkgym.testing.choices import Choices
from brinkgym.testing.moves import Moves
from brinkgym.testing.play import Play, Scenario, Source
from brinkgym.testing.sources import small, sound
from brinkgym.testing.trial import as_shown
from brinkgym_envs.core.actions import Action
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.presentation import Presenter, settle_axes
from brinkgym_envs.runtime.family_env import arm_named

Scenarios = Scenario | st.SearchStrategy[Scenario]


def scenarios(
    *families: Source, arm: str | int | None = None, **axes: str
) -> st.SearchStrategy[Scenario]:
    """Return a strategy for scenarios of these families, of any seed.

    Every arm or rung is drawn unless `arm` is given. Keyword arguments set axes. A field family is
    played at `size="small"` unless `size` is given.
    """
    settle_axes(axes)
    choices = []
    for family in sound(families):
        family.check_supported(axes)
        arms = family.arms if arm is None else [arm_named(arm, family.arms)]
        choices += [(family, one) for one in arms]

    @st.composite
    def scenarios(draw: st.DrawFn) -> Scenario:
        family, one = choices[draw(st.integers(0, len(choices) - 1))]
        return Scenario(family, one, draw(st.integers(0, 2**32)), **small(family) | axes)

    return scenarios()


def right_plays(of: Scenarios) -> st.SearchStrategy[Play]:
    """Return a strategy for plays that should be graded right.

    Each is the reference solution, perhaps with more look-ups, remarks or a closing offer. `of` is
    a `Scenario`, or a strategy for scenarios.
    """
    return _plays(of, drawing.right)


def bent_plays(of: Scenarios) -> st.SearchStrategy[Play]:
    """Return a strategy for plays that are nearly right. Most are wrong, but some are not.

    Each is the reference solution or a scripted policy, with up to three moves dropped, repeated,
    reordered, altered or added. `of` is a `Scenario`, or a strategy for scenarios.
    """
    return _plays(of, drawing.bent)


def random_plays(of: Scenarios) -> st.SearchStrategy[Play]:
    """Return a strategy for plays of random calls and text.

    Arguments mostly come from the scenario. `of` is a `Scenario`, or a strategy for scenarios.
    """
    return _plays(of, drawing.at_random)


def _plays(of: Scenarios, drawn: Callable[[Moves], Sequence[Action]]) -> st.SearchStrategy[Play]:
    if not isinstance(of, Scenario | st.SearchStrategy):
        raise UsageError(f"Give a Scenario or a strategy for them, such as scenarios({of!r}).")

    @st.composite
    def plays(draw: st.DrawFn) -> Play:
        scenario = of if isinstance(of, Scenario) else draw(of)
        choose = Choices(lambda low, high: draw(st.integers(low, high)))
        names = Presenter(scenario.built, scenario.levels).names
        return scenario.play(*as_shown(drawn(Moves(scenario, choose)), names))

    return plays()
