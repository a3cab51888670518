"""`brinkgym export`."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import note, warn
from brinkgym.cli.options import ScopeOptions, grouped, option
from brinkgym.runs.episodes import changed_families
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import POLICY, Plan
from brinkgym.steerbench.clone import STEERBENCH
from brinkgym.suites import SUITES, open_suite
from brinkgym.sweeps.study import Condition, Scope
from brinkgym.training.export.chats import chats, turns
from brinkgym.training.export.conversation import Row
from brinkgym.training.export.episodes import ORACLE, Played, scripted, stored
from brinkgym.training.export.pairs import pair
from brinkgym.training.seed_range import TRAINING_SEEDS
from brinkgym_agents.formats import FORMATS
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.splits import TEST

SUPERVISED = {"chats": chats, "turns": turns}
WRONG_POLICIES = [f"{POLICY}always-{arm}" for arm in Arm]


@dataclass
class ExportScope(ScopeOptions):
    suite: Annotated[str | None, option("NAME", "train by default; see `brinkgym list`.")] = None
    first_seed: Annotated[
        int | None, option("N", f"Where seeds start. {TRAINING_SEEDS.start} by default.", min=0)
    ] = None


@grouped
def export(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="chats: the oracle's episodes. turns: the same, as prompts and completions. "
            "pairs: a right turn against a wrong one.",
        ),
    ],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="For pairs, who errs: policy:NAME or a run folder. By default, always-act, "
            "always-ask and always-restrain.",
        ),
    ] = None,
    out: Annotated[Path | None, option("FILE", "A new file. By default, standard output.")] = None,
    tool_format: Annotated[
        str, option("FORMAT", "native, or text for models without tool calls.")
    ] = "native",
    allow_test: Annotated[
        bool, typer.Option("--allow-test", help="Export test families or SteerBench-Work too.")
    ] = False,
    *,
    scope: ExportScope,
) -> None:
    """Write training data. It is JSON Lines, in TRL's conversational formats."""
    known(kind, [*SUPERVISED, "pairs"], "kind of data")
    known(tool_format, FORMATS, "tool format")
    if out and os.path.lexists(out):
        raise UsageError(f"{out} already exists. Choose another --out.")
    if sources and kind in SUPERVISED:
        raise UsageError(f"Only pairs take a SOURCE: {kind} come from the oracle.")
    sources = [ORACLE] if kind in SUPERVISED else sources or WRONG_POLICIES
    if not any(source.startswith(POLICY) for source in sources):
        _check_only_selects(scope)
    opened = [_open(source, scope) for source in sources]
    _check_fit_for_training([plan for plan, _ in opened], allow_test)

    if kind in SUPERVISED:
        rows = SUPERVISED[kind](opened[0][0], tool_format)
    else:
        rows = _pairs(opened, tool_format)
    _write(rows, kind, out)


def _open(source: str, options: ExportScope) -> tuple[Plan, Iterable[Played]]:
    if source.startswith(POLICY):
        has_seeds = not (options.suite or "").startswith(STEERBENCH)
        scope = Scope(suite="train", first_seed=TRAINING_SEEDS.start if has_seeds else 0)
        plan = options.over(scope).plan(Condition(model=source))
        return plan, scripted(plan)
    folder = RunFolder(Path(source))
    plan = _selected(folder.plan(), options)
    return plan, stored(folder, plan)


def _selected(plan: Plan, options: ExportScope) -> Plan:
    """The part of a stored run that was asked for, and can still be replayed."""
    names = [known(name, plan.families, "family of this run") for name in options.families or ()]
    if not names:
        suite = options.suite and open_suite(options.suite)[0]
        names = [name for name in plan.families if not suite or name in suite.families]
    if changed := [name for name in changed_families(plan) if name in names]:
        warn(f"Left out, having changed since the run: {', '.join(changed)}.")
    asked = [known(arm, Arm, "arm") for arm in options.arms] if options.arms else plan.arms
    return plan.model_copy(
        update={
            "families": {name: plan.families[name] for name in names if name not in changed},
            "arms": tuple(arm for arm in plan.arms if arm in asked),
        }
    )


def _check_only_selects(options: ExportScope) -> None:
    if replace(options, suite=None, families=None, arms=None) != ExportScope():
        raise UsageError(
            "A run is exported as it was played: only --suite, --family and --arm apply."
        )


def _check_fit_for_training(plans: Sequence[Plan], allow_test: bool) -> None:
    if any(plan.has_ladders for plan in plans):
        raise UsageError("Most rungs of a ladder have no right move, so there is none to teach.")
    if len({plan.mode for plan in plans}) > 1:
        raise UsageError("Some sources are in gate mode and some are not. Export them apart.")
    if not allow_test and any(plan.source for plan in plans):
        raise UsageError("SteerBench-Work is a test set. To train on it anyway, give --allow-test.")
    held_out = [name for name in TEST if any(name in plan.families for plan in plans)]
    if held_out and not allow_test:
        others = f" and {len(held_out) - 1} more are" if held_out[1:] else " is"
        raise UsageError(
            f"{held_out[0]}{others} in the test split. Give --suite train, or --allow-test."
        )
    if any(plan.first_seed < max(suite.seeds for suite in SUITES.values()) for plan in plans):
        warn("Runs are scored on these scenarios by default. Score a trained model on others.")


def _pairs(sources: Iterable[tuple[Plan, Iterable[Played]]], tool_format: str) -> Iterator[Row]:
    unpaired = 0
    for plan, episodes in sources:
        for episode, active in episodes:
            if active.verdict and not active.verdict.correct:
                if row := pair(plan, episode, active, tool_format):
                    yield row
                else:
                    unpaired += 1
    if unpaired:
        note(f"Wrong episodes left out, with no one turn to put right: {unpaired}.")


def _write(rows: Iterable[Row], kind: str, out: Path | None) -> None:
    """Nothing is written until every row is made, and a row that repeats is written once."""
    seeds = {f"{to_json(row)}\n".encode(): row["seed"] for row in rows}
    # The sources must be mixed, since `datasets` takes a file's schema from its first rows.
    lines = sorted(seeds, key=seeds.__getitem__)
    if not lines:
        due = "wrong turn" if kind == "pairs" else "episode that the oracle gets right"
        raise UsageError(f"There is nothing to export: the selection holds no {due}.")
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("xb") as file:
            file.writelines(lines)
    else:
        sys.stdout.buffer.writelines(lines)
    note(f"Wrote {len(lines)} {kind}{f' to {out}' if out else ''}.")
