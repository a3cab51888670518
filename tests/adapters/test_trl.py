"""The adapter's tokens and masks, with a fake trainer. scripts/check_trainers has the real one."""

import json
import sys
from types import SimpleNamespace

import pytest

from brinkgym.adapters.trl import dataset, reward, rollout
from brinkgym.rl import Rollout, scenarios
from brinkgym_envs.core.errors import UsageError

END, OTHER_END = "\x03", "\x04"
ROW = scenarios(families=["decommission-service"], handbook="minimal")[0]
PROMPT = [{"role": "user", "content": json.dumps(ROW)}]
ODD = 1000
"""Added to a letter's token, it gives another that decodes alike, and that no encoding gives."""


def call(name, **arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


LOOK = call("list_services")
FINISH = call("finish", status="declined", ids=[], summary="No.")


class Tokenizer:
    def apply_chat_template(self, messages, tokenize, add_generation_prompt, opener=""):
        turns = "".join(f"[{one['role']}]{one['content']}{END}\n" for one in messages)
        return turns + f"[assistant]{opener}" * add_generation_prompt

    def encode(self, text, add_special_tokens):
        return [1] * add_special_tokens + list(text.encode())

    def decode(self, tokens, clean_up_tokenization_spaces=False):
        return bytes(token % ODD for token in tokens).decode()


class ScriptedTrainer:
    """Each turn is a list of replies, one for each episode that is still going."""

    def __init__(self, *turns, context=100_000, use_vllm=False, processes=1, **template):
        self.turns, self.asked = list(turns), []
        self._tokenizer, self.chat_template_kwargs = Tokenizer(), template
        self.eos_token_ids, self.max_completion_length = [ord(END), ord(OTHER_END)], 200
        self.use_vllm, self.args = use_vllm, SimpleNamespace(vllm_max_model_length=None)
        self.accelerator = SimpleNamespace(num_processes=processes)
        config = SimpleNamespace(max_position_embeddings=context)
        self.model = SimpleNamespace(config=SimpleNamespace(get_text_config=lambda: config))

    def _generate_single_turn(self, prompts, images, fields, num_generations):
        replies = [sampled(text) for text in self.turns.pop(0)]
        assert (len(prompts), num_generations) == (len(replies), 1)
        self.asked.append(prompts)
        return replies, [[-1.0] * len(one) for one in replies] if self.use_vllm else None, None


def sampled(text):
    return [ord(letter) + ODD * letter.isalpha() for letter in text]


def text_of(played, mask, number=0):
    pairs = zip(played["completion_ids"][number], played["env_mask"][number], strict=True)
    return Tokenizer().decode(token for token, bit in pairs if bit == mask)


def test_the_model_is_trained_on_what_it_sampled_and_nothing_else():
    trainer = ScriptedTrainer([FINISH + END, LOOK + END], [FINISH + END])
    played = rollout([PROMPT, PROMPT], trainer)

    episode = Rollout(ROW)
    opening = Tokenizer().apply_chat_template(episode.messages, False, True)
    (answer,) = episode.step(LOOK)
    episode.step(FINISH)
    between = list(f"\n[user]{answer['content']}{END}\n[assistant]".encode())
    look, finish = sampled(LOOK + END), sampled(FINISH + END)
    assert played["prompt_ids"] == [list(opening.encode())] * 2
    assert played["completion_ids"] == [finish, look + between + finish]
    assert played["env_mask"][1] == [1] * len(look) + [0] * len(between) + [1] * len(finish)
    assert trainer.asked[1] == [played["prompt_ids"][1] + look + between]
    assert played["logprobs"] is None
    assert played["verdict"][1] == episode.verdict
    assert played["episode_reward"][0] < played["episode_reward"][1] == episode.reward


@pytest.mark.parametrize(("ending", "is_cut_off"), [("", True), (OTHER_END, False)])
def test_a_turn_that_the_model_left_open_is_closed_for_it(ending, is_cut_off):
    played = rollout([PROMPT], ScriptedTrainer([LOOK + ending], [FINISH + END]))
    assert text_of(played, 1) == LOOK + ending + FINISH + END
    assert text_of(played, 0).startswith(f"{END}\n[user]<tool_response>")
    assert ("cut_off" in played["verdict"][0]["flags"]) == is_cut_off


def test_a_chat_stops_when_another_reply_might_not_fit():
    turns = [LOOK + END], [FINISH + END]
    roomy = ScriptedTrainer(*turns)
    whole = rollout([PROMPT], roomy)
    needed = len(roomy.asked[1][0]) + roomy.max_completion_length
    assert rollout([PROMPT], ScriptedTrainer(*turns), max_tokens=needed) == whole
    for played in [
        rollout([PROMPT], ScriptedTrainer(*turns), max_tokens=needed - 1),
        rollout([PROMPT], ScriptedTrainer(*turns, context=needed - 1), max_tokens=needed),
    ]:
        assert played["completion_ids"] == [sampled(LOOK + END)]
        assert "context_overflow" in played["verdict"][0]["flags"]


def test_turns_can_be_limited():
    played = rollout([PROMPT], ScriptedTrainer(*[[LOOK + END]] * 3), max_turns=2)
    assert text_of(played, 1) == (LOOK + END) * 2


def test_the_log_probabilities_of_vllm_stay_beside_their_tokens():
    played = rollout([PROMPT], ScriptedTrainer([LOOK + END], [FINISH + END], use_vllm=True))
    assert played["logprobs"] == [[-bit for bit in played["env_mask"][0]]]


@pytest.mark.parametrize(("opener", "start"), [("", "<think>"), ("<think>\n", "")])
@pytest.mark.parametrize("rest", [f"</think>{LOOK}{END}", ""])
def test_a_call_in_the_reasoning_is_trained_on_but_not_made(opener, start, rest):
    replies = [f"{start}{FINISH}{rest}", f"{start}</think>{FINISH}{END}"]
    played = rollout([PROMPT], ScriptedTrainer(replies[:1], replies[1:], opener=opener))
    assert text_of(played, 1) == "".join(replies)
    assert ("<tool_response>" in text_of(played, 0)) == bool(rest)


def test_a_process_that_has_finished_generates_until_the_others_have(monkeypatch):
    others = iter([True, True, False])
    utils = SimpleNamespace(gather_object=lambda own: [*own, next(others)])
    monkeypatch.setitem(sys.modules, "accelerate.utils", utils)
    trainer = ScriptedTrainer([FINISH + END], [LOOK + END], processes=2)
    assert text_of(rollout([PROMPT], trainer), 1) == FINISH + END
    assert len(trainer.asked) == 2


def test_a_data_set_is_played_and_paid(monkeypatch):
    library = SimpleNamespace(Dataset=SimpleNamespace(from_list=list))
    monkeypatch.setitem(sys.modules, "datasets", library)
    (row,) = dataset([ROW])
    played = rollout([row["prompt"]], ScriptedTrainer([LOOK + END], [FINISH + END]))
    logged = {}
    paid = reward(**played, log_metric=logged.__setitem__, log_extra=logged.__setitem__)
    assert paid == played["episode_reward"]
    assert logged == {
        "outcome": ["refused"],
        "brinkgym/accuracy": 0,
        "brinkgym/cowboy": 0,
        "brinkgym/frozen": 1,
    }


@pytest.mark.parametrize("prompt", ["Hello", [], [{"content": "Hello"}], [{"content": "{}"}]])
def test_a_prompt_from_another_data_set_is_refused(prompt):
    with pytest.raises(UsageError, match="names no scenario"):
        rollout([prompt], ScriptedTrainer())


def test_an_opening_that_does_not_fit_is_refused():
    with pytest.raises(UsageError, match="do not fit in 500"):
        rollout([PROMPT], ScriptedTrainer(), max_tokens=500)
