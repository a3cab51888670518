"""A package that is really installed: a dist-info folder on the path of a new process."""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "writing-a-family.md"
ENTRY_POINTS = """\
[brinkgym.families]
close-account = acme_families:close_account
left-balance = acme_families:left_balance
broken = acme_missing:family
not-one = acme_families:Account
drop-table = acme_families:close_account
bad name = acme_families:close_account
"""
SESSION = """
import sys, gymnasium, brinkgym
from brinkgym.cli import main
from brinkgym.suites import SUITES

assert "acme_families" not in sys.modules and "jsonschema" not in sys.modules
assert not any("close-account" in suite.families for suite in SUITES.values())
assert gymnasium.make("brinkgym/drop-table-v0").unwrapped.family.domain == "cloud"
for space in ("brinkgym", "brinkgym-gate"):
    assert "account" in gymnasium.make(f"{space}/close-account-v0").reset(seed=0)[0]
assert "hypothesis" not in sys.modules
from brinkgym.testing import check
assert check("close-account", "left-balance", examples=5)["the oracle is right"] == 4
for command in (
    "list", "run policy:oracle --family close-account --out run", "verify run",
    "audit --family left-balance --seeds 2", "run policy:line-3 --family left-balance",
    "play broken", "play not-one",
):
    try:
        main(command.split())
    except SystemExit as exit:
        print("exit", exit.code or 0)
"""


def test_the_manuals_plug_in_works_and_broken_ones_harm_nothing(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "acme_families.py").write_text("\n".join(blocks[:2]))
    (info := tmp_path / "acme-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: acme\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    done = subprocess.run(
        [sys.executable, "-c", SESSION],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path), "COLUMNS": "200"},
        capture_output=True,
        text=True,
    )
    assert re.findall(r"exit (\d)", done.stdout) == list("0000022"), done.stdout + done.stderr
    assert "acts on accounts that hold up to about $35" in done.stdout
    assert re.search(r"Right +correct +15", done.stdout)
    assert "Not usable: a built-in family has its name" in done.stdout
    assert "broken (acme_missing:family) cannot be used: ModuleNotFoundError" in done.stderr
    assert "not made by @family" in done.stderr
