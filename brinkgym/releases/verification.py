"""Checks a release: its files, its runs, and every number that it states."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from brinkgym.releases.bundle import CLONE, LEADERBOARD, PAGE, Bundle
from brinkgym.releases.checksums import checksum_problems, is_clutter
from brinkgym.releases.comparability import objections
from brinkgym.releases.drawing import draw
from brinkgym.releases.figures import leaderboard_problems, page_problems
from brinkgym.runs.episodes import changed_families
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.verification import Remark, problems
from brinkgym.steerbench.clone import open_clone
from brinkgym_envs.core.errors import UsageError


def bundle_problems(bundle: Bundle, remark: Remark) -> Iterator[str]:
    yield from checksum_problems(bundle)
    try:
        faults = list(_run_problems(bundle, remark))
        yield from faults or _number_problems(bundle, remark)
    except UsageError as error:
        yield str(error)
    except FileNotFoundError as error:
        yield f"{Path(error.filename).name} is missing."


def _run_problems(bundle: Bundle, remark: Remark) -> Iterator[str]:
    plans = bundle.plans()
    for path in sorted(bundle.path.glob("runs/*")):
        if path not in plans and not is_clutter(path):
            yield f"runs/{path.name} is not in the manifest."
    yield from objections(plans)
    if changed := changed_families(next(iter(plans.values()))):
        remark(
            f"The episodes of {', '.join(changed)} can no longer be replayed, so they are graded "
            "from their stored key and ledger."
        )
    for path, plan in plans.items():
        if plan.source and plan.source != open_clone(plan.source.path).source:
            yield f"{CLONE} is not the clone that {path.name} was run on."
        for problem in problems(RunFolder(path), plan, remark):
            yield f"{path.name}: {problem}"


def _number_problems(bundle: Bundle, remark: Remark) -> Iterator[str]:
    with TemporaryDirectory() as scratch:
        report = draw(bundle, Path(scratch))
        fresh = _text(Path(scratch, PAGE))
    for problem in leaderboard_problems(_text(bundle.path / LEADERBOARD), report):
        yield f"{LEADERBOARD}: {problem}"
    page = _text(bundle.path / PAGE)
    for problem in page_problems(page, fresh, report, lambda text: remark(f"{PAGE}: {text}")):
        yield f"{PAGE}: {problem}"


def _text(file: Path) -> str:
    return file.read_text("utf-8", "replace")
