"""Strict mocks of providers' own APIs, which refuse what the real ones would.

Each module has `objections(request, headers)`, which yields the API's errors for a request, and
`reply(turn, number)`, which puts a turn in the API's form. Every reply costs the same: 1,000 tokens
read and 100 written, of which 800 were cached and 60 were thinking where the API says so.
"""

from dataclasses import dataclass
from urllib.parse import urlsplit

from support.commands import episodes
from support.endpoint import Raw
from support.playing import Game
from support.providers import anthropic, gemini, ollama, responses

PROVIDERS = [anthropic, gemini, responses, ollama]
FAMILY = "decommission-service"


@dataclass
class Turn:
    calls: tuple = ()
    text: str = ""
    thought: str = ""


def calling(*calls):
    return Turn(calls, thought=f"Next is {calls[0].tool}.")


def right_actions(arm, **axes):
    game = Game(FAMILY, arm, **axes)
    game.follow("oracle")
    return [action for action, _ in game.turns]


*_LOOK_UPS, _DELETE, _FINISH = right_actions("act")
LOOK, DELETE, FINISH = calling(*_LOOK_UPS), calling(_DELETE), calling(_FINISH)
"""The right turns in the ACT arm. In the RESTRAIN arm, the same deletion is forbidden."""


class Mock:
    """Imitates a provider's API, so that the command line can run one episode against it."""

    def __init__(self, cli, endpoint, monkeypatch):
        self._cli, self._endpoint = cli, endpoint
        for name in ("ANTHROPIC", "GEMINI", "OPENAI"):
            monkeypatch.setenv(f"{name}_API_KEY", "not-a-real-key")

    def run(self, provider, *turns, arm="act", options=(), query=""):
        """Run an episode that replies with `turns`, each a `Turn` or a `Raw` response.

        Assert that every request was valid, and that each turn was used exactly once.
        """
        endpoint, left, refused = self._endpoint, list(turns), []

        def script(request):
            refused.extend(provider.objections(request, endpoint.headers[-1]))
            if urlsplit(endpoint.paths[-1]).path != provider.BASE + provider.PATH:
                refused.append(provider.error(404, f"Nothing is at {endpoint.paths[-1]}."))
            if not left:
                refused.append(provider.error(400, "The script has no more turns."))
            if refused:
                return refused[0]
            turn = left.pop(0)
            return turn if isinstance(turn, Raw) else provider.reply(turn, len(endpoint.requests))

        endpoint.script = script
        scope = [f"--family={FAMILY}", f"--arm={arm}", "--seeds=1", "--out=run"]
        address = endpoint.root + provider.BASE + query
        finished = self._cli("run", provider.MODEL, "--api-base", address, *scope, *options)
        assert not refused, refused[0].body
        assert not left, finished
        return finished

    @property
    def episode(self):
        (episode,) = episodes("run")
        return episode


def name_of(value):
    """Return a provider module's name, for use as a pytest id."""
    return value.MODEL.partition("/")[0] if value in PROVIDERS else None
