"""Decides whether a command continues the run that a folder already holds."""

from collections.abc import Iterator

from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import EarlierAddress, Plan
from brinkgym.runs.tally import Tally
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.presentation.axes import exact_labels

MAY_CHANGE_ON_RESUME = {"timeout", "retries"}
"""Settings that may differ on resuming, because they cannot change what a model says."""


def progress_of(folder: RunFolder, wanted: Plan) -> Tally:
    """Tally the folder's episodes towards `wanted`. Raises if the folder holds a different run."""
    if not folder.plan_file.exists():
        if folder.episodes_file.exists():
            raise UsageError(
                f"{folder.path} holds episodes but no plan.json. Choose another --out."
            )
        return Tally(wanted)
    stored = folder.plan()
    if differences := "; ".join(_differences(stored, wanted)):
        raise UsageError(
            f"{folder.path} holds a different run: {differences}. Choose another --out."
        )
    if not wanted.can_resume:
        raise UsageError(
            f"{folder.path} was started with no --agent-version, so nothing shows that the agent's "
            "code is still the same. To run again, delete it or choose another --out."
        )
    kept = {"package_version": stored.package_version, "price": wanted.price or stored.price}
    tally = folder.tally(wanted.model_copy(update=kept))
    addresses = stored.earlier_addresses
    if (before := _address(stored)) and before != _address(wanted):
        addresses = (
            *(addresses or ()),
            EarlierAddress(api_base=before, episodes_done=tally.settled),
        )
    tally.plan = tally.plan.model_copy(update={"earlier_addresses": addresses})
    return tally


def _address(plan: Plan) -> str | None:
    return plan.settings.api_base if plan.settings else None


def _differences(stored: Plan, wanted: Plan) -> Iterator[str]:
    if stored.grading_version > wanted.grading_version:
        yield "a later release graded it"
    before, after = _identity(stored, wanted), _identity(wanted, stored)
    for name in before:
        if after.get(name, before[name]) != before[name]:
            yield f"{name} was {before[name]}, and is now {after[name]}"
    for name, family in wanted.families.items():
        if stored.families.get(name, family).canonical_content != family.canonical_content:
            yield f"the scenario file of {name} has been edited"
    if dropped := [name for name in stored.families if name not in wanted.families]:
        yield f"it has the families {_some(dropped)}"
    if added := [name for name in wanted.families if name not in stored.families]:
        yield f"it lacks the families {_some(added)}"
    for name in ("seeds", "trials"):
        if (had := getattr(stored, name)) > getattr(wanted, name):
            yield f"it has {had} {name}, which can be raised but not lowered"


def _identity(plan: Plan, other: Plan) -> dict[str, object]:
    settings = plan.settings.model_dump(exclude=MAY_CHANGE_ON_RESUME) if plan.settings else {}
    if _address(plan):
        settings["api_base"] = "set"  # A server may move, and the plan then records that it did.
    axes = plan.axes if plan.source else exact_labels(plan.axes, other.axes)
    return {
        "the agent": plan.agent,
        "--agent-version": plan.agent_version or "unset",
        "--suite": plan.suite,
        "the checksum of the suite": plan.source and plan.source.sha256,
        "the first seed": plan.first_seed,
        "--mode": plan.mode,
        "--max-turns": plan.max_turns,
        "--arm": ", ".join(plan.arms),
        **{
            f"--{name.replace('_', '-')}": "unset" if v is None else v
            for name, v in settings.items()
        },
        **{f"the axis {axis}": level for axis, level in axes.items()},
        **{f"the version of {name}": family.version for name, family in plan.families.items()},
    }


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
