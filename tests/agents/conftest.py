import pytest


@pytest.fixture
def waits(monkeypatch):
    """The waits between attempts, which are noted and skipped."""
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr("brinkgym_agents.retries.sleep", note)
    return noted
