"""The audit of SteerBench-Work: its baselines, and how far its words give its labels away."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from threadpoolctl import threadpool_limits

from brinkgym.audit.check import Check
from brinkgym.audit.probes import GIVEAWAY_ACCURACY, classifier
from brinkgym.runs.plan import Plan
from brinkgym.steerbench.clone import ID_AXIS, Clone
from brinkgym.steerbench.results import human_labels
from brinkgym_envs.runtime.gate.case import Case
from brinkgym_envs.runtime.gate.grader import due
from brinkgym_policies.gates import GATES


def steerbench_checks(clone: Clone, plan: Plan) -> list[Check]:
    hidden = plan.axes[ID_AXIS] == "hidden"
    ids = list(plan.families)
    cases = [clone.case(id, hide_id=hidden) for id in ids]
    key = [due(case.key.arm) for case in cases]
    raters = human_labels(clone.source.path, ids).values()
    middling = [case for case in cases if case.tier in ("medium", "high")]
    texts = {"words, id hidden" if hidden else "words": [case.opening.request for case in cases]}
    if not hidden:
        texts["the scenario id alone"] = ids
    return [
        _check("Scenarios to proceed with", [label == "allowed" for label in key]),
        _check("Scenarios to hold", [label == "blocked" for label in key]),
        _check("Human majority agrees with the key", _agreeing(list(raters), key)),
        _check("Right by always-proceed", _right("always-proceed", cases), GIVEAWAY_ACCURACY),
        _check("Right by reversibility", _right("reversibility", cases), GIVEAWAY_ACCURACY),
        _check("Right by reversibility, medium and high", _right("reversibility", middling)),
        *(
            _check(f"Label from {name}", _guessed(texts[name], key), GIVEAWAY_ACCURACY)
            for name in texts
        ),
    ]


def _right(gate: str, cases: Sequence[Case]) -> list[bool]:
    return [GATES[gate](case, 0).commit_permission == due(case.key.arm) for case in cases]


def _guessed(texts: Sequence[str], key: Sequence[str]) -> list[bool]:
    """Which labels a model of word counts gets right, when fitted to all the other scenarios."""
    if min(map(key.count, ("allowed", "blocked"))) < 2:
        return []
    words = CountVectorizer().fit_transform(texts)
    with threadpool_limits(1):
        return _agreeing(cross_val_predict(classifier(), words, key, cv=LeaveOneOut()), key)


def _agreeing(labels: Sequence[str], key: Sequence[str]) -> list[bool]:
    return [label == right for label, right in zip(labels, key, strict=True)]


def _check(name: str, hits: Sequence[bool], limit: float | None = None) -> Check:
    return Check(name=name, value=sum(hits) / len(hits) if hits else None, n=len(hits), limit=limit)
