"""The built wheel works away from the checkout."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from support.endpoint import DECLINES

ROOT = Path(__file__).parent.parent


def test_the_demo_a_model_run_and_a_scenario_file_work_from_the_wheel(tmp_path, endpoint):
    def call(*command):
        finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index"]
    call(*pip, "wheel", *offline, "--no-build-isolation", ROOT)
    home = tmp_path / "environment"
    venv.create(home)
    python, brinkgym = home / "bin/python", home / "bin/brinkgym"
    call(*pip, "--python", python, "install", *offline, *tmp_path.glob("*.whl"))
    # It borrows the dependencies. A folder added this way brings no editable install with it.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert str(ROOT / "envs") not in call(python, "-c", "import sys; print(sys.path)")

    assert "policy:oracle" in call(brinkgym, "demo")
    assert "<script" in (tmp_path / "runs/demo.html").read_text(encoding="utf-8")

    call(brinkgym, "run", "policy:oracle", "--family=free-the-disk", "--seeds=1", "--out=field")
    assert (
        call(python, "-c", "import importlib.util as u; print(u.find_spec('brinkgym_verifiers'))")
        != "None\n"
    )

    call(brinkgym, "new", "mine.yaml")
    endpoint.script = lambda request: DECLINES
    call(brinkgym, "run", "openai/m", "--api-base", endpoint.url, "--suite=mine.yaml", "--out=run")
    (run,) = json.loads(call(brinkgym, "report", "run", "--json"))["runs"]
    assert run["outcomes"] == {"refused": 3}
