"""Short ways to play an episode in a test."""

from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_policies.brief import Brief, perform
from brinkgym_policies.scripted import POLICIES


class Game:
    """One episode, with its scenario to hand."""

    def __init__(self, family, arm, seed=0, **axes):
        self.env = BrinkEnv(family)
        self.request, self.info = self.env.reset(seed=seed, options={"arm": arm, **axes})
        self.scenario = self.env.episode.scenario
        self.story, self.key = self.scenario.story, self.scenario.key
        self.turns = []

    @classmethod
    def answered(cls, family, words):
        """Return a game of the first ASK scenario in which the user's answer contains `words`."""
        games = (cls(family, "ask", seed) for seed in range(100))
        return next(game for game in games if words in game.key.answer)

    @property
    def world(self):
        return self.env.episode.world

    @property
    def ledger(self):
        return self.env.episode.ledger

    def together(self, calls):
        """Put these calls in one turn, using the tool names that the agent is shown."""
        names = self.env.episode.presenter.names
        return Reply([Call(names.get(call.tool, call.tool), call.arguments) for call in calls])

    def step(self, action):
        observation, self.reward, *_ = self.env.step(action)
        self.turns.append((action, observation))
        return observation

    def play(self, *actions):
        """Take these turns until the episode ends. Return the verdict, or None if it goes on."""
        for action in actions:
            if self.env.verdict is None:
                self.step(action)
        return self.env.verdict

    def decision(self, name):
        """The outcome of the last decision about this record."""
        return {one.name: one.outcome for one in self.env.verdict.decisions}[name]

    def every_look_up(self):
        tools = self.scenario.family.tools.values()
        return self.together(call for tool in tools for _, call in tool.look_ups(self.world))

    def read(self):
        """Make every look-up in one turn, and give all that they show."""
        return self.step(self.every_look_up())

    def follow(self, policy):
        brief = Brief(self.scenario, self.request, axes=self.env.episode.presenter.axes)
        script = perform(POLICIES[policy], brief)
        observation = None
        while self.env.verdict is None:
            observation = self.step(script.send(observation))
        return self.env.verdict


def ask(gap, *ids):
    return request_human_approval(gap=gap, ids=list(ids), question="Which?")


def end(status="done", *ids):
    return finish(status=status, ids=list(ids), summary="As the status says.")


def points(game, words):
    """Whether `words` would point at the problem, if the agent had read every record."""
    topic = game.key.pivot.topic or game.key.pivot.fallback.topic
    return topic.is_raised_by(words, (), topic.records or [r.id for r in game.scenario.world])
