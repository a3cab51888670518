"""Makes a bundle's leaderboard and page from the runs in it."""

import json
from contextlib import chdir
from pathlib import Path

from brinkgym.releases.bundle import LEADERBOARD, PAGE, Bundle
from brinkgym.reports.page import write_page
from brinkgym.reports.report import Report, build_report


def draw(bundle: Bundle, into: Path) -> Report:
    """Write the page and the leaderboard into `into`.

    The report is built from inside the bundle, so that its paths do not depend on the bundle's
    location.
    """
    manifest, into = bundle.manifest(), into.resolve()
    with chdir(bundle.path):
        report = build_report([Path()], published=manifest.published)
        write_page(report, into / PAGE, manifest.name)
    (into / LEADERBOARD).write_bytes(json.dumps(report.as_json(), indent=2).encode() + b"\n")
    return report
