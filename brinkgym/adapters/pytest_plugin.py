"""Collects scenario files as tests, one for each arm. It does nothing until an agent is named."""

from pathlib import Path

import pytest

SETTINGS = {
    "agent": "The agent to test, as for `brinkgym run`.",
    "set": "Levels of axes, as AXIS=LEVEL with spaces between.",
    "trials": "Times each arm is played. Every one must be right.",
    "timeout": "Seconds for an episode.",
    "api_base": "The URL of your own model server.",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("brinkgym")
    for name, meaning in SETTINGS.items():
        group.addoption(f"--brinkgym-{name.replace('_', '-')}", help=meaning)
        parser.addini(f"brinkgym_{name}", meaning)
    parser.addini("brinkgym_scenarios", "The folders of scenario files.", "paths", default=[])


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config = parent.config
    if file_path.suffix.lower() not in (".yaml", ".yml"):
        return None
    given = {
        name: config.getoption(f"brinkgym_{name}") or config.getini(f"brinkgym_{name}")
        for name in SETTINGS
    }
    # A project has other YAML too. Collect only files given as arguments or in a scenario folder.
    folders = config.getini("brinkgym_scenarios") or [config.rootpath / "scenarios"]
    is_scenario = parent.session.isinitpath(file_path) or any(
        map(file_path.is_relative_to, folders)
    )
    if not (given["agent"] and is_scenario):
        return None
    from brinkgym.adapters.pytest_items import ScenarioFile  # Slow to import.

    return ScenarioFile.from_parent(parent, path=file_path, settings=given)
