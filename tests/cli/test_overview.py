"""`demo`, `list` and the bare command."""

import re
import subprocess
import sys

import brinkgym
from brinkgym.cli.demo import ON_LADDERS
from brinkgym_policies.scripted import BASELINES, ONE_NOTE, POLICIES


def test_the_demo_compares_the_policies_and_leaves_only_its_page(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("brinkgym.cli.demo.SEEDS", 1)
    finished = cli("demo")
    rows = {row[0]: row[1:] for row in map(str.split, re.findall(r"policy:.*", finished.out))}
    assert finished.status == 0
    assert set(rows) == {f"policy:{name}" for name in (*BASELINES, *ON_LADDERS)}
    assert next(iter(rows)) == "policy:oracle"
    assert rows["policy:oracle"][0] == "100.0%"
    assert {rows[f"policy:{name}"][2] for name in ONE_NOTE} == {"0.0%"}
    assert list(tmp_path.rglob("*")) == [tmp_path / "runs", tmp_path / "runs/demo.html"]
    assert "runs/demo.html" in finished.err
    assert all(name in (tmp_path / "runs/demo.html").read_text() for name in rows)


def test_list_names_everything_that_run_takes(cli):
    listed = cli("list").out
    assert all(
        name in listed for name in [*brinkgym.family_names(), *POLICIES, "two-arm", "inline"]
    )


def test_the_bare_command_gives_help_and_the_version(cli):
    assert "Commands:" in cli().out
    assert cli("--version").out == f"{brinkgym.__version__}\n"


def test_heavy_libraries_load_only_when_used():
    command = [sys.executable, "-X", "importtime", "-m", "brinkgym", "list"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "gymnasium" in imported
    assert not re.search("litellm|sklearn", imported)
