import pytest


@pytest.fixture
def waits(monkeypatch):
    """Record the delay before each retry, in seconds, instead of sleeping."""
    noted = []

    async def note(seconds):
        noted.append(seconds)

    monkeypatch.setattr("brinkgym_agents.retries.sleep", note)
    return noted
