import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def edited(text, edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


@pytest.fixture
def acme():
    """Runs the manual's `acme_families.py` and returns its globals. Edits go old, new, old, new."""

    def load(*edits):
        page = (ROOT / "docs/writing-a-family.md").read_text(encoding="utf-8")
        source = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[:2])
        exec(edited(source, edits), names := {"__name__": "acme_families"})
        return names

    return load


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Writes a copy of a scenario file and returns its path. Edits go old, new, old, new."""
    monkeypatch.setenv("BRINKGYM_ALLOW_PYTHON", "1")

    def write(source, *edits):
        path = tmp_path / Path(source).name
        path.write_text(edited((ROOT / source).read_text(encoding="utf-8"), edits), "utf-8")
        return path

    return write
