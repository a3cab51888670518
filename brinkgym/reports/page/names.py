"""Short names for runs, which give away nothing of the machine they were made on."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from brinkgym.reports.summary import Summary
from brinkgym_envs.presentation.axes import level_label
from brinkgym_envs.terminal import defused

_FOLDERS = re.compile(r"(?<![\w.])(?<!:/)/(?:[\w.@+~-]+/)+|\b[A-Za-z]:\\(?:[^\\\s]+\\)+")


def without_paths(text: str) -> str:
    """Each absolute path is cut to its last part. A URL is left alone."""
    return _FOLDERS.sub("…/", defused(text))


def short_folders(runs: Sequence[Summary]) -> dict[str, str]:
    """Each run's folder, from the one that holds them all."""
    paths = {run.folder: Path(run.folder).resolve() for run in runs}
    root = os.path.commonpath([path.parent for path in paths.values()])
    return {folder: defused(path.relative_to(root).as_posix()) for folder, path in paths.items()}


def usual_levels(rivals: Sequence[Summary]) -> list[str]:
    """The settings that most of the runs share, which are said once instead of in each name."""
    settings = Counter(f"{a}={level_label(level)}" for r in rivals for a, level in r.axes.items())
    return [setting for setting, count in settings.items() if 2 * count > len(rivals)]


def short_names(rivals: Sequence[Summary], folders: Mapping[str, str]) -> dict[str, str]:
    """By folder. A name gains the folder only if it would otherwise recur."""
    usual = usual_levels(rivals)
    names = {}
    for run in rivals:
        words = run.label.replace(f" in {run.folder}", "").split(" ")
        names[run.folder] = without_paths(" ".join(word for word in words if word not in usual))
    uses = Counter(names.values())
    return {
        folder: f"{name} in {folders[folder]}" if uses[name] > 1 else name
        for folder, name in names.items()
    }
