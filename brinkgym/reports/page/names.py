"""Short names for runs, which give away nothing of the machine they were made on."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from brinkgym.reports.summary import Summary
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.presentation.axes import level_label

_MORE_WORDS = r"(?: [A-Z(][\w.@+~()'-]*)*"
"""Goes on with a folder's name, as in "Jo Smith". Any other space is taken to end the path."""
_FOLDERS = re.compile(
    rf"(?<![\w.])(?<!:/)/(?:[\w.@+~-]+{_MORE_WORDS}/)+|\b[A-Za-z]:\\(?:[^\\\s]+{_MORE_WORDS}\\)+"
)


def without_paths(text: str) -> str:
    """Cut each absolute path to its last part, as in "…/run.json". URLs are left alone."""
    return _FOLDERS.sub("…/", defused(text))


def short_folders(runs: Sequence[Summary]) -> dict[str, str]:
    """Map each run's folder to the shortest end of its path that no other run shares."""
    paths = {run.folder: Path(run.folder).absolute().parts for run in runs}

    def end_of(path: tuple[str, ...]) -> str:
        others = set(paths.values()) - {path}
        depth = next(n for n in count(1) if all(path[-n:] != other[-n:] for other in others))
        return defused("/".join(path[1:][-depth:]))

    return {folder: end_of(path) for folder, path in paths.items()}


def levels_of(run: Summary) -> list[str]:
    """Return the run's `axis=level` settings, without the axes that belong to another suite."""
    applies = {"line": run.plan.has_ladders, "size": run.plan.is_field}
    return [f"{a}={level_label(level)}" for a, level in run.axes.items() if applies.get(a, True)]


def usual_levels(rivals: Sequence[Summary]) -> list[str]:
    """Return the `axis=level` settings that most runs share, to state once and not in each name."""
    settings = Counter(setting for run in rivals for setting in levels_of(run))
    return [setting for setting, uses in settings.items() if 2 * uses > len(rivals)]


def short_names(rivals: Sequence[Summary], folders: Mapping[str, str]) -> dict[str, str]:
    """Map each run's folder to its name. The folder is added only to names that would clash."""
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
