"""Ray opens a socket towards a public address as it starts, so its tests are shut in."""

import subprocess
import sys
from pathlib import Path

import pytest

UNSHARE = ["unshare", "--net", "--map-root-user"]
TESTS = Path(__file__).with_name("on_ray.py")


def test_on_ray_in_a_network_namespace():
    if subprocess.call(" ".join([*UNSHARE, "true"]), shell=True):
        pytest.skip("This machine cannot make a network namespace.")
    command = [*UNSHARE, sys.executable, "-m", "pytest", "-q", TESTS]
    inside = subprocess.run(command, capture_output=True, text=True, timeout=400)
    assert inside.returncode == 0, inside.stdout


def test_workers_without_ray_say_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert "[ray]" in cli("run", "policy:oracle", "--workers=2").complaint
