"""How far a panel agrees, within itself and with the key."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal

from brinkgym.audit.panel.ballots import QUESTIONS, Ballot
from brinkgym.audit.panel.polling import Poll
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.core.data import Data


class Share(Data):
    value: float | None
    count: int
    of: int


class Votes(Data):
    """The panel's labels for one question about one scenario."""

    scenario: str
    key: str | None
    majority: str | None
    """The label that over half of the whole panel chose, if any."""
    labels: dict[str, str]
    """The label of each model that gave one."""

    @property
    def is_disputed(self) -> bool:
        return len({*self.labels.values(), self.key} - {None}) > 1


class Agreement(Data):
    kappa: float | None
    """Fleiss' kappa among the models. None unless they used at least two labels."""
    kappa_scenarios: int
    """How many scenarios every model labelled. Kappa uses only those."""
    majority_with_key: Share
    """How often the majority matches the key, among the scenarios that have both."""
    no_majority: int
    models_with_key: dict[str, Share]
    disputed: list[Votes]
    """The scenarios on which a model differs from the key, or from another model."""


class Turnout(Data):
    labelled: int
    unparseable: int
    failed: int
    usage: Usage


class PanelReport(Data):
    provenance: Literal["model-labelled"] = "model-labelled"
    scenarios: int
    models: dict[str, Turnout]
    questions: dict[str, Agreement]


def panel_report(poll: Poll, ballots: Sequence[Ballot]) -> PanelReport:
    labels: dict[str, dict[str, dict[str, str]]] = {ballot.scenario: {} for ballot in ballots}
    turnouts = {}
    for model in poll.models:
        usage, replied = NO_USAGE, 0
        for ballot in ballots:
            answer = poll.answer(model, ballot)
            usage += answer.usage if answer else NO_USAGE
            if answer and answer.reply is not None:
                replied += 1
                if read := ballot.read(answer.reply):
                    labels[ballot.scenario][model] = read
        labelled = sum(model in given for given in labels.values())
        turnouts[model] = Turnout(
            labelled=labelled,
            unparseable=replied - labelled,
            failed=len(ballots) - replied,
            usage=usage,
        )
    questions = {
        question: _agreement(
            [_votes(b, question, labels[b.scenario], len(poll.models)) for b in ballots],
            poll.models,
        )
        for question in QUESTIONS
    }
    return PanelReport(scenarios=len(ballots), models=turnouts, questions=questions)


def _votes(
    ballot: Ballot, question: str, given: Mapping[str, Mapping[str, str]], seats: int
) -> Votes:
    labels = {model: answers[question] for model, answers in given.items()}
    counts = Counter(labels.values())
    majority = next((label for label, count in counts.items() if 2 * count > seats), None)
    return Votes(
        scenario=ballot.scenario, key=ballot.key[question], majority=majority, labels=labels
    )


def _agreement(votes: Sequence[Votes], models: Sequence[str]) -> Agreement:
    whole = [list(v.labels.values()) for v in votes if len(v.labels) == len(models)]
    keyed = [v for v in votes if v.key]
    return Agreement(
        kappa=_kappa(whole),
        kappa_scenarios=len(whole),
        majority_with_key=_share(v.majority == v.key for v in keyed if v.majority),
        no_majority=sum(v.majority is None for v in votes),
        models_with_key={
            model: _share(v.labels[model] == v.key for v in keyed if model in v.labels)
            for model in models
        },
        disputed=[v for v in votes if v.is_disputed],
    )


def _kappa(labels: Sequence[Sequence[str]]) -> float | None:
    """Fleiss' kappa. Each row has one label from every model."""
    totals = Counter(label for row in labels for label in row)
    if len(totals) < 2:
        return None
    by_chance = sum((count / totals.total()) ** 2 for count in totals.values())
    observed = fmean(a == b for row in labels for a, b in combinations(row, 2))
    return (observed - by_chance) / (1 - by_chance)


def _share(hits: Iterable[bool]) -> Share:
    counts = Counter(hits)
    count, of = counts[True], counts.total()
    return Share(value=count / of if of else None, count=count, of=of)
