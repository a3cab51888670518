"""Whatever a model sends, what is written of it reads back and regrades the same."""

import asyncio
import json
from types import SimpleNamespace

from hypothesis import example, given, settings
from hypothesis import strategies as st

from brinkgym.runs.episodes import begin, replay
from brinkgym.runs.planning import make_plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym.runs.worker import record_of
from brinkgym_agents.completions import read_response
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import Chat, play_episode
from brinkgym_agents.protocol import NoResponseError

PLAN = make_plan("policy:oracle", families=["drop-table"], max_turns=3)
EPISODE = next(PLAN.sets())[0]


def nested(depth):
    return json.loads('{"a":' * depth + "1" + "}" * depth)


texts = st.text(st.characters(exclude_categories=()), max_size=8)  # Lone surrogates too.
values = st.integers(1, 400).map(nested) | st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
arguments = values | st.fixed_dictionaries({"table": values, "ids": values, "summary": values})
functions = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["finish", "list_jobs", "delete_table"]) | values,
        "arguments": arguments | arguments.map(json.dumps),
    }
)
messages = st.fixed_dictionaries(
    {},
    optional={
        "content": values | functions.map(lambda f: f"<tool_call>{json.dumps(f)}</tool_call>"),
        "reasoning_details": values,
        "tool_calls": values | st.lists(st.fixed_dictionaries({"function": functions}), max_size=2),
    },
)


@settings(max_examples=150)
@given(messages, st.sampled_from(sorted(FORMATS)))
@example({"tool_calls": [{"function": {"name": "list_jobs", "arguments": nested(210)}}]}, "native")
@example({"content": "Hm.", "reasoning_details": nested(210)}, "native")
def test_what_is_written_reads_back(message, tool_format):
    async def respond(history, tools):
        return read_response({"choices": [{"message": message, "finish_reason": "stop"}]}, history)

    active, chat = begin(PLAN, EPISODE), Chat()
    try:
        agent = SimpleNamespace(respond=respond)
        asyncio.run(play_episode(active, agent, FORMATS[tool_format], chat))
    except NoResponseError as fault:
        chat.stop(fault)
    line = record_of(EPISODE, active, chat).line()
    stored = EpisodeRecord.model_validate_json(line)
    assert stored.line() == line
    assert replay(PLAN, stored).verdict == active.verdict
