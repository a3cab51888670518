"""Sets brinkgym up in .venv, then runs the demo or the tests. Needs only Python and pip.

python3 scripts/start.py demo
python3 scripts/start.py test [pytest options]
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts" if os.name == "nt" else "bin") / "python"
TASKS = {
    "demo": (".", ["brinkgym", "demo"]),
    "test": (".[dev]", ["pytest", "--numprocesses", "auto", "--dist", "worksteal"]),
}


def install(requirement: str) -> None:
    """Install into .venv, unless that was already done with the same pyproject and constraints."""
    stamp = VENV / f"installed {requirement}"
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} ...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    # Few of the installed modules are ever imported, and Python compiles those as it meets them.
    pip = ["pip", "install", "--quiet", "--no-compile", "-c", "constraints.txt"]
    run([*pip, "uv"])
    # uv is several times quicker, but fall back to pip, which may be set up for a mirror.
    uv = ["uv", "pip", "install", "--quiet", "--python", str(PYTHON), "-c", "constraints.txt"]
    if subprocess.call([PYTHON, "-m", *uv, "-e", requirement], cwd=ROOT):
        run([*pip, "-e", requirement])
    stamp.write_bytes(wanted)


def run(module_and_arguments: list[str]) -> None:
    if status := subprocess.call([PYTHON, "-m", *module_and_arguments], cwd=ROOT):
        sys.exit(status)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Set up .venv, then run the demo or the tests.")
    parser.add_argument("task", choices=TASKS)
    chosen, options = parser.parse_known_args()
    requirement, command = TASKS[chosen.task]
    install(requirement)
    run([*command, *options])
