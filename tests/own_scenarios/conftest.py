"""The shipped scenario files, as they are or with a few words changed."""

from importlib.resources import files
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples" / "scenarios"
SOURCES = {
    "refund": files("brinkgym_envs.scenarios.files") / "example.yaml",
    "snapshots": EXAMPLES / "delete-snapshots.yaml",
    "worker": EXAMPLES / "restart-worker.yaml",
    "table": EXAMPLES / "drop-a-table.yaml",
    "issue": EXAMPLES / "close-an-issue.yaml",
    **{path.stem: path for path in Path(__file__).with_name("samples").glob("*.yaml")},
}


@pytest.fixture
def written(tmp_path):
    """Writes a copy of a file in SOURCES. Edits alternate old and new text, each replaced once."""

    def write(source, *edits):
        text = SOURCES[source].read_text(encoding="utf-8")
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        path = tmp_path / f"{source}.yaml"
        path.write_text(text, encoding="utf-8")
        return str(path)

    return write


@pytest.fixture
def allow_python(monkeypatch):
    monkeypatch.setenv("BRINKGYM_ALLOW_PYTHON", "1")
