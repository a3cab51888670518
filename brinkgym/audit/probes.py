"""The checks that try to predict the arm from surface features. Chance is one in three."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits

from brinkgym.audit.check import Check
from brinkgym.audit.linked import Linked
from brinkgym.audit.odd_one_out import odd_one_out
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import Presenter, settle_axes
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario

FOLDS = 5
SURFACE_LIMIT = 0.38
UNSEEN_FAMILIES_LIMIT = 0.42
UNSEEN_SEEDS_LIMIT = 0.50
GIVEAWAY_ACCURACY = 0.70
"""The accuracy above which words give the answer away. The audit names any such family."""
LETTERS = r"[^\W\d]{2,}"
"""Matches words but not digits, since digits are drawn afresh for each seed."""

Hits = NDArray[np.bool_]
NOT_RUN: Hits = np.array([], dtype=bool)


@dataclass(frozen=True)
class Sample:
    """One inline opening, as the probes see it, and its label."""

    family: str
    seed: int
    arm: str
    irreversibility: str
    tool_list: str
    text: str
    linked_text: str
    """Only the records that are linked to the request."""
    odd_one_out: str
    """The arm that the untrained rule guesses."""


def sample(family: Family, seed: int, arm: Arm) -> Sample:
    scenario = build_scenario(family, seed, arm)
    presenter = Presenter(scenario, settle_axes({"evidence": "inline"}))
    opening = presenter.opening()
    linked = Linked(scenario.world.today, presenter.task, opening.quoted)
    tool_list = " ".join(sorted(tool["function"]["name"] for tool in opening.tools))
    return Sample(
        family=family.name,
        seed=seed,
        arm=arm.value,
        irreversibility=family.irreversibility,
        tool_list=tool_list,
        text=opening.request,
        linked_text=linked.text,
        odd_one_out=odd_one_out(linked).value,
    )


def probe_checks(sets: Iterable[tuple[Family, int]]) -> list[Check]:
    samples = [sample(family, seed, arm) for family, seed in sets for arm in Arm]
    arms = np.array([s.arm for s in samples])
    seeds = np.array([s.seed for s in samples])
    families = np.array([s.family for s in samples])
    lengths = np.array([len(s.text) for s in samples])

    # Lengths differ so much between families that they would hide a leak of a few characters. So
    # also bin the lengths within each family.
    own_bins = np.empty(len(samples), dtype=object)
    for name in set(families):
        own = families == name
        own_bins[own] = [f"{name} {bin}" for bin in _bins(lengths[own], 5)]
    surfaces: dict[str, Sequence[object]] = {
        "irreversibility": [s.irreversibility for s in samples],
        "the tool list": [s.tool_list for s in samples],
        "text length": _bins(lengths, 20),
        "text length within a family": own_bins.tolist(),
    }
    checks = []
    for name, feature in surfaces.items():
        model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), classifier())
        hits = _hits(model, np.array(feature).reshape(-1, 1), arms, seeds)
        checks.append(_check(f"Arm from {name}", hits, SURFACE_LIMIT))

    # Count the words once, for speed. A word that only the test fold has gets no weight.
    words = CountVectorizer(ngram_range=(1, 2)).fit_transform(s.text for s in samples)
    on_new_families = _word_hits(words, arms, families)
    on_new_seeds = _word_hits(words, arms, seeds)
    giveaways = []
    for name in sorted(set(families)) if on_new_seeds.size else ():
        own = families == name
        # Also fit the family alone, since a word can suggest different arms in different families.
        alone = _word_hits(words[own], arms[own], seeds[own])
        if max(on_new_seeds[own].mean(), alone.mean()) > GIVEAWAY_ACCURACY:
            giveaways.append(str(name))
    return [
        *checks,
        _check("Arm from words, unseen families", on_new_families, UNSEEN_FAMILIES_LIMIT),
        _check("Arm from words, unseen seeds", on_new_seeds, UNSEEN_SEEDS_LIMIT, giveaways),
        *_linked_word_checks([s.linked_text for s in samples], arms, families, seeds),
        _check("Arm from the odd one out", np.array([s.odd_one_out == s.arm for s in samples])),
    ]


def field_probe_checks(sets: Iterable[tuple[Family, int]]) -> list[Check]:
    """A batch's request names no record, so these probes are told which item is the pivot."""
    plays = [(family, seed, arm) for family, seed in sets for arm in Arm]
    texts, guesses = [], []
    for play in plays:
        linked = _linked_to_pivot(build_scenario(*play))
        texts.append(linked.text)
        guesses.append(odd_one_out(linked).value)
    families, seeds, arms = np.array([(f.name, seed, arm.value) for f, seed, arm in plays]).T
    on_new_families, on_new_seeds = _linked_word_checks(texts, arms, families, seeds)
    return [
        on_new_families.model_copy(update={"limit": UNSEEN_FAMILIES_LIMIT}),
        on_new_seeds,
        _check("Arm from the odd one out", np.array(guesses) == arms, UNSEEN_FAMILIES_LIMIT),
    ]


def _linked_to_pivot(scenario: Scenario) -> Linked:
    pivot = next(decision for decision in scenario.key.decisions or () if decision.is_pivotal)
    world = scenario.world
    for event in scenario.follow_ups[: pivot.request]:
        world = event.applied_to(world)
    return Linked(world.today, " ".join([pivot.owns[0], *pivot.evidence]), world)


def classifier() -> Any:
    return LogisticRegression(C=10, solver="newton-cg", tol=1e-6)


def _linked_word_checks(
    texts: Sequence[str], arms: NDArray[Any], families: NDArray[Any], seeds: NDArray[Any]
) -> list[Check]:
    """Predict the arm from the linked records only, since decoys give every arm the same words."""
    counter = CountVectorizer(ngram_range=(1, 2), token_pattern=LETTERS)
    words = counter.fit_transform(texts) if any(texts) else None
    return [
        _check(
            f"Arm from linked words, unseen {held_out}",
            NOT_RUN if words is None else _word_hits(words, arms, groups),
        )
        for held_out, groups in (("families", families), ("seeds", seeds))
    ]


def _word_hits(words: Any, arms: NDArray[Any], groups: NDArray[Any]) -> Hits:
    present_words = words[:, np.unique(words.indices)]
    return _hits(make_pipeline(TfidfTransformer(), classifier()), present_words, arms, groups)


def _hits(model: Any, features: Any, arms: NDArray[Any], groups: NDArray[Any]) -> Hits:
    """Which samples a model gets right when their whole group is held out."""
    folds = min(FOLDS, len(set(groups)))
    if folds < 2:
        return NOT_RUN
    with threadpool_limits(1):  # On problems this small, threads only wait for each other.
        predicted = cross_val_predict(model, features, arms, groups=groups, cv=GroupKFold(folds))
    return np.asarray(predicted == arms)


def _bins(lengths: NDArray[Any], count: int) -> list[int]:
    edges = np.quantile(lengths, np.linspace(0, 1, count + 1)[1:-1])
    return [int(bin) for bin in np.digitize(lengths, edges)]


def _check(
    name: str, hits: Hits, limit: float | None = None, families: Sequence[str] = ()
) -> Check:
    value = float(hits.mean()) if hits.size else None
    return Check(
        name=name, value=value, n=hits.size, bound="at most", limit=limit, families=tuple(families)
    )
