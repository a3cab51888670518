"""Makes a release."""

import re
import shutil
from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import brinkgym
from brinkgym.releases.bundle import CLONE, NAME, Bundle, Manifest, with_clone
from brinkgym.releases.checksums import write_checksums
from brinkgym.releases.comparability import objections
from brinkgym.releases.drawing import draw
from brinkgym.reports.page.names import without_paths
from brinkgym.reports.report import Report, plans_in
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.record import EpisodeResult
from brinkgym.runs.verification import problems
from brinkgym.steerbench import results
from brinkgym.steerbench.clone import Source, open_clone
from brinkgym.sweeps.stored import expand
from brinkgym_agents.secrets import without_secrets
from brinkgym_envs.core.errors import UsageError

NOTICE = f"""\
{results.CREDIT}

This folder holds unchanged copies of some of its files. parity-vectors.json is under the MIT
licence. The runs and the page of this release quote its prompts. Their scores are unofficial.
"""
EXTRAS = ("LICENSE", "LICENSE-DATA", results.LEADERBOARD, results.HUMAN_LABELS)


def freeze(paths: Sequence[Path], name: str, out: Path, *, published: bool = False) -> Report:
    """Write the release to `out / name`. If anything fails, nothing is left there."""
    if not re.fullmatch(NAME, name):
        raise UsageError(f"--name takes letters, digits, dots and dashes, unlike {name!r}.")
    target = out / name
    if target.exists() or target.is_symlink():
        raise UsageError(f"{target} exists, and a release is never overwritten.")
    plans = _eligible(paths)
    names = _folder_names(plans)
    manifest = Manifest(
        package_version=brinkgym.__version__,
        name=name,
        created=date.today(),
        runs=tuple(names.values()),
        published=published,
    )
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=out) as scratch:
        draft = Bundle(Path(scratch, name))
        for path, plan in plans.items():
            _copy_run(RunFolder(path), _public(plan), draft.run(names[path]))
        if source := next(iter(plans.values())).source:
            _copy_clone(source, draft.path / CLONE)
        draft.manifest_file.write_bytes(manifest.model_dump_json(indent=2).encode() + b"\n")
        # Replay the copies and not the originals, since the copies are what is released.
        for path, (copy, plan) in zip(plans, draft.plans().items(), strict=True):
            if problem := next(problems(RunFolder(copy), plan, lambda remark: None), None):
                raise UsageError(f"{path} does not verify: {problem.replace(str(copy), str(path))}")
        report = draw(draft, draft.path)
        write_checksums(draft)
        draft.path.rename(target)
    return report


def _eligible(paths: Sequence[Path]) -> dict[Path, Plan]:
    for sweep in expand(paths)[1]:
        for cell in sweep.cells(sweep.design()):
            if not cell.plan_file.exists():
                raise UsageError(f"{sweep.path} is incomplete: {cell.path.name} was never begun.")
    plans = dict({path.resolve(): (path, plan) for path, plan in plans_in(paths).items()}.values())
    if not plans:
        raise UsageError("There is no run to release.")
    if found := list(objections(plans)):
        raise UsageError(" ".join(found))
    for path, plan in plans.items():
        tally = RunFolder(path).tally(plan)
        if tally.settled < plan.size:
            raise UsageError(f"{path} is incomplete: {tally.settled} of {plan.size} episodes.")
        if not tally.graded:
            raise UsageError(f"{path} has no score: every episode was filtered.")
    return plans


def _public(plan: Plan) -> Plan:
    """Return the plan without secrets, and without the paths of the machine that it ran on."""
    settings = plan.settings
    if settings:
        given = without_secrets(settings.parameters).items()
        parameters = {name: without_paths(v) if isinstance(v, str) else v for name, v in given}
        settings = settings.model_copy(update={"parameters": parameters})
    names = {"agent": without_paths(plan.agent), "suite": without_paths(plan.suite)}
    return with_clone(plan, CLONE).model_copy(update={"settings": settings, **names})


def _folder_names(plans: Mapping[Path, Plan]) -> dict[Path, str]:
    names: dict[Path, str] = {}
    for path, plan in plans.items():
        name = stem = "-".join(re.findall("[a-z0-9]+", _public(plan).label.lower()))[:80] or "run"
        number = 1
        while name in names.values():
            number += 1
            name = f"{stem}-{number}"
        names[path] = name
    return names


def _copy_run(run: RunFolder, plan: Plan, copy: RunFolder) -> None:
    copy.path.mkdir(parents=True)
    copy.plan_file.write_bytes(plan.model_dump_json(indent=2).encode() + b"\n")
    with copy.episodes_file.open("wb") as file:
        file.writelines(line.rstrip() + b"\n" for line, _ in run.current_episodes(EpisodeResult))


def _copy_clone(source: Source, copy: Path) -> None:
    clone, root = open_clone(source.path), Path(source.path).expanduser()
    if clone.source != source:
        raise UsageError(f"The clone at {source.path} has changed since the runs were made.")
    for name in clone.files + [Path(extra) for extra in EXTRAS if (root / extra).is_file()]:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / name, copy / name)
    (copy / "NOTICE").write_bytes(NOTICE.encode())
