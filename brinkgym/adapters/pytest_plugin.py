"""Collects scenario files as tests, one for each arm. It does nothing until an agent is named."""

import re
from pathlib import Path

import pytest

SETTINGS = {
    "agent": "The agent to test, as for `brinkgym run`.",
    "set": "Levels of axes, as AXIS=LEVEL with spaces between.",
    "trials": "Times each arm is played. Every one must be right.",
    "timeout": "Seconds for an episode.",
    "api_base": "The URL of your own model server.",
}
SCENARIO_KEYS = re.compile(rb"^(request|tools):", re.MULTILINE)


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
    if not (given["agent"] and _is_scenario(file_path, parent.session)):
        return None
    from brinkgym.adapters.pytest_items import ScenarioFile  # Slow to import.

    return ScenarioFile.from_parent(parent, path=file_path, settings=given)


def _is_scenario(file: Path, session: pytest.Session) -> bool:
    """A project has other YAML too, so a file is taken for a scenario only with good reason."""
    config = session.config
    folders = config.getini("brinkgym_scenarios") or [config.rootpath / "scenarios"]
    if session.isinitpath(file) or any(map(file.is_relative_to, folders)):
        return True
    is_named = config.args_source is pytest.Config.ArgsSource.ARGS
    return is_named and len({*SCENARIO_KEYS.findall(file.read_bytes())}) == 2
