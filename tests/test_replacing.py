import errno
import os
from pathlib import Path

import pytest


@pytest.mark.parametrize("option", ["--html", "--csv"])
def test_a_report_that_cannot_be_written_leaves_the_last_one(cli, monkeypatch, option):
    def fill_up(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    cli("run", "policy:oracle", "--suite=smoke", "--out=run")
    cli("report", "run", option, "report")
    last = Path("report").read_bytes()
    monkeypatch.setattr(os, "fsync", fill_up)
    assert "No space left" in cli("report", "run", option, "report").err
    assert Path("report").read_bytes() == last
    assert sorted(file.name for file in Path().iterdir()) == ["report", "run"]
