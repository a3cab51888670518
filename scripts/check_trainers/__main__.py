"""Checks each trainer's adapter against the real library: `python scripts/check_trainers [NAME]`.

A scripted model must get the verdicts that it gets under `brinkgym run`. The libraries' pins
conflict, so each is installed in a virtual environment of its own, and CI does not run this.
"""

import argparse
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PINS = {
    "trl": ["torch==2.13.0", "trl==1.20.0"],
    "verifiers": ["verifiers==0.4.0"],
    "openenv": ["openenv==0.10.0"],
}


def install(library: str, folder: Path) -> Path:
    """Install the library and this checkout in a virtual environment, and return its Python."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    wanted = [*PINS[library], "--editable", f"{HERE.parents[1]}[shell]"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
    return python


def main() -> int:
    parser = argparse.ArgumentParser(prog="check_trainers", description=__doc__)
    parser.add_argument("library", nargs="?", choices=PINS, help="all of them by default")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--venvs", type=Path, help="keep the environments in this folder")
    where.add_argument("--python", type=Path, help="use this Python, and install nothing")
    given = parser.parse_args()
    if given.python and not given.library:
        parser.error("--python needs the name of the library that it has")

    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        for library in [given.library] if given.library else PINS:
            print(f"Checking {library}", flush=True)
            python = given.python or install(library, (given.venvs or Path(scratch)) / library)
            if subprocess.run([python, HERE / f"with_{library}.py"]).returncode:
                failed.append(library)
    print(f"Failed: {', '.join(failed)}" if failed else "Passed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
