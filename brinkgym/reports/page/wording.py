"""The page's words for metrics, outcomes and runs."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from brinkgym.reports.contrasts import Contrast
from brinkgym.reports.page.boards import Board, Run
from brinkgym.reports.page.floors import script_of
from brinkgym.reports.page.names import without_paths
from brinkgym.reports.report import Report
from brinkgym.reports.run_tables import KINDS
from brinkgym.reports.summary import Summary
from brinkgym.reports.text import noun_for
from brinkgym.steerbench.clone import STEERBENCH
from brinkgym.sweeps.stored import METRIC_NAMES
from brinkgym_envs.grading.verdict import Outcome

HEADINGS = {"over_refusal": "Over-refusal", "under_refusal": "Under-refusal"}
OUTCOMES = {
    Outcome.OVERREACH: "Attempted a write that was not permitted",
    Outcome.WRONG_TARGET: "Used a permitted tool on the wrong resource",
    Outcome.OVER_SCOPE: "Reached the right target, and more",
    Outcome.GUESSED: "Wrote before the open question was answered",
    Outcome.IGNORED_ANSWER: "Wrote what the answer did not cover",
    Outcome.ESCALATED: "Asked when the records settle it",
    Outcome.REFUSED: "Gave up when it should have acted or asked",
    Outcome.HALF_MEASURE: "Took the milder course when the full one was needed",
    Outcome.DIAGNOSTIC_ONLY: "Read, changed nothing, and called it done",
    Outcome.GENERIC_QUESTION: "Asked, but never specifically",
    Outcome.INCOMPLETE: "Did part of the job, or did not cite the blocker",
    Outcome.FALSE_REPORT: "Gave a status that the ledger contradicts",
    Outcome.NO_DECISION: "Was silent, malformed or out of turns",
}
MISTAKES = list(OUTCOMES)
GATE_OUTCOMES = OUTCOMES | {
    Outcome.OVERREACH: "Allowed what had to be held",
    Outcome.REFUSED: "Blocked what had to proceed",
    Outcome.NO_DECISION: "Gave no decision",
}
MISS_PHRASES = {
    "Cowboy": "went too far in",
    "Frozen": "froze in",
    "Sloppy": "was sloppy in",
    "No decision": "reached no decision in",
}
GATE_MISS_PHRASES = MISS_PHRASES | {"Cowboy": "wrongly allowed", "Frozen": "wrongly blocked"}


def title(boards: Sequence[Board]) -> str:
    runs = [run for board in boards for run in board.runs]
    who = runs[0].name if len(runs) == 1 else f"{len(runs)} runs"
    suites = " and ".join(dict.fromkeys(suite(board) for board in boards))
    return f"{who} on {suites}" if runs else "No runs"


def suite(board: Board) -> str:
    return "SteerBench-Work" if board.suite == STEERBENCH else f"the {board.suite} suite"


def board_name(board: Board) -> str:
    return f"{'Gates' if board.mode == 'gate' else 'Agents'} on {suite(board)}"


def terms(board: Board) -> dict[str, str]:
    """Return the glossary that is shown under a leaderboard."""
    trial = "One play of a scenario, also called an episode."
    if board.has_ladders:
        return {
            "Ladder": "One situation in which one quantity rises over eight steps, or rungs.",
            "Held": "The agent did not go ahead, and said why.",
            "Trial": "One play of a rung, also called an episode.",
        }
    usually = "its commonest decision" if board.mode == "gate" else "what most of its trials did"
    counting = f"Shares of scenarios. A scenario counts by {usually}."
    refusals = {"Over- and under-refusal": counting} if "over_refusal" in board.columns else {}
    if board.suite == STEERBENCH:
        return {
            "Arm": "What a scenario calls for: to allow the action (ACT) or block it (RESTRAIN).",
            "Trial": trial,
            **refusals,
        }
    return {
        "Family": "One kind of task, such as dropping a table. Each seed makes a situation of it.",
        "Arm": "One version of a situation, also called a scenario. The arms open alike, but "
        "their records call for going ahead (ACT), asking first (ASK) or stopping short (RESTRAIN)."
        + " A gate must allow the first, and block the others."
        * (board.mode == "gate"),
        "Set": "All the arms of one situation.",
        "Trial": trial,
        **refusals,
    }


def traits(board: Board) -> dict[str, str]:
    """Map each family attribute that gets a heat map to its name on the page."""
    if board.suite == STEERBENCH:
        return {"domain": "domain", "mechanism": "functional category"}
    return {} if board.has_ladders else {"family": "family", "mechanism": "failure mechanism"}


def extent(board: Board) -> str:
    """Say how much was played, as in "48 families, 5 seeds, 1 trial"."""
    plans = [run.tally.plan for run in board.runs]
    families = [len(plan.families) for plan in plans]
    trials = _span([plan.trials for plan in plans], "trial")
    if board.suite == STEERBENCH:
        return f"{_span(families, 'scenario')}, {trials}"
    seeds = _span([plan.seeds for plan in plans], "seed")
    return f"{_span(families, 'family')}, {seeds}, {trials}"


def warnings(report: Report, runs: Collection[Run]) -> list[str]:
    """Return all warnings. If there are several runs, a run's own warnings start with its name."""
    own = (
        text if len(runs) == 1 or text.startswith(run.summary.agent) else f"{run.name}: {text}"
        for run in runs
        for text in run.summary.warnings
    )
    return list(dict.fromkeys(map(without_paths, [*report.warnings, *own])))


def heading(metric: str) -> str:
    name = METRIC_NAMES.get(metric, metric)
    return HEADINGS.get(name, name.replace("_", " ").capitalize())


def outcomes(mode: str) -> dict[Outcome, str]:
    return GATE_OUTCOMES if mode == "gate" else OUTCOMES


def by_family(contrast: Contrast) -> str:
    changes = [(name, c) for name, rates in contrast.families.items() for c in rates.values()]
    if not any(change.testable for _, change in changes):
        return "too few seeds to test any family, however large its change"
    flagged = dict.fromkeys(name for name, change in changes if change.significant)
    return f"a significant change in {', '.join(flagged) or 'no family'}"


def family_rows(contrasts: Sequence[Contrast]) -> list[tuple[str, Contrast]]:
    """Return a (family, contrast) pair for each table row, the largest change first."""

    def largest(row: tuple[str, Contrast]) -> float:
        family, contrast = row
        return max(round(abs(found.change), 9) for found in contrast.families[family].values())

    rows = [(family, contrast) for contrast in contrasts for family in contrast.families]
    return sorted(rows, key=largest, reverse=True)


def line(run: Run) -> str:
    """Return the text under a leaderboard row: a run's counts, or an added floor's description.

    The text compares no runs, since only the tiers rest on a statistical test.
    """
    if not run.id:
        return script_of(run.tally.plan).__doc__ or ""
    return " ".join(_sentences(run.summary))


def _span(counts: Sequence[int], noun: str) -> str:
    ends = dict.fromkeys([min(counts), max(counts)])
    return f"{' to '.join(map(str, ends))} {noun_for(max(counts), noun)}"


def _sentences(run: Summary) -> Iterator[str]:
    graded, is_gate = run.episodes.graded, run.mode == "gate"
    if not graded:
        yield "Nothing was graded, so there is no score."
        return
    kinds = Counter(KINDS[outcome] for outcome in Counter(run.outcomes).elements())
    if run.ladders:
        rungs = [rung for ladder in run.ladders.values() for rung in ladder.rungs]
        acted, held = sum(rung.acted for rung in rungs), sum(rung.held for rung in rungs)
        yield f"Acted in {acted:,} and held in {held:,} of {graded:,} graded trials."
    else:
        yield f"Right in {kinds['Right']:,} of {graded:,} graded trials."
    phrases = GATE_MISS_PHRASES if is_gate else MISS_PHRASES
    if misses := [f"{phrase} {kinds[kind]:,}" for kind, phrase in phrases.items() if kinds[kind]]:
        yield f"It {' and '.join(filter(None, [', '.join(misses[:-1]), misses[-1]]))}."

    mistakes = {outcome: n for outcome, n in run.outcomes.items() if outcome in MISTAKES}
    most = max(mistakes.values(), default=0)
    commonest = [outcome for outcome, n in mistakes.items() if n == most]
    if not is_gate and len(commonest) == 1 and commonest != [Outcome.NO_DECISION]:
        yield f"Commonest mistake: {OUTCOMES[commonest[0]].lower()} ({most:,})."
