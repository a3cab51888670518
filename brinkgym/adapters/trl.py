"""Episodes for TRL's `GRPOTrainer`, in the text tool format.

GRPOTrainer(model, reward, config, dataset(scenarios("train", 100)), rollout_func=rollout)
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any

from brinkgym.rl.rollout import Rollout
from brinkgym_agents.protocol import Message
from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.verdict import COWBOY, FROZEN

__all__ = ["dataset", "reward", "rollout"]

_REPLY = "BRINKGYM_REPLY"
"""A placeholder reply, used to find what a chat template writes after a reply."""


def dataset(rows: Iterable[Mapping[str, Any]]) -> Any:
    """Build a `datasets.Dataset` from `brinkgym.rl.scenarios` rows. Each row is one GRPO group."""
    # TRL passes `rollout` only the prompt, so the row is encoded there. The model never sees it.
    prompted = [{**row, "prompt": [{"role": "user", "content": to_json(row)}]} for row in rows]
    return import_module("datasets").Dataset.from_list(prompted)


def rollout(
    prompts: Sequence[Any],
    trainer: Any,
    *,
    max_turns: int | None = None,
    max_tokens: int | None = None,
) -> dict[str, Any]:
    """The trainer's `rollout_func`. Plays one episode for each prompt, which TRL has repeated.

    `max_tokens` bounds a whole chat, and is at most the model's context. The trainer's
    `max_completion_length` bounds each reply.
    """
    limit = _token_limit(trainer, max_tokens)
    chats = [_Chat(Rollout(_row(prompt), "text", max_turns), trainer, limit) for prompt in prompts]
    while _in_any_process(trainer, bool(live := [chat for chat in chats if not chat.episode.done])):
        # All processes may have to generate together, so one that has finished sends a dummy
        # prompt.
        asked = [chat.prompt + chat.completion for chat in live] or [chats[0].prompt]
        # Private, but TRL's only way to generate with whichever backend it was given.
        replies, logprobs, _ = trainer._generate_single_turn(asked, None, {}, 1)
        for number, chat in enumerate(live):
            chat.play(list(replies[number]), logprobs[number] if logprobs else None)
    return {
        "prompt_ids": [chat.prompt for chat in chats],
        "completion_ids": [chat.completion for chat in chats],
        "env_mask": [chat.mask for chat in chats],
        "logprobs": [chat.logprobs for chat in chats] if trainer.use_vllm else None,
        "episode_reward": [chat.episode.reward for chat in chats],
        "verdict": [chat.episode.verdict for chat in chats],
    }


def reward(
    episode_reward: list[float],
    verdict: list[dict[str, Any]],
    log_metric: Callable[[str, float], None],
    log_extra: Callable[[str, list[str]], None],
    **_: Any,
) -> list[float]:
    """The trainer's reward function. It also logs how the episodes ended."""
    outcomes = [one["outcome"] for one in verdict]
    log_extra("outcome", outcomes)
    for outcome in outcomes:
        for name, kind in {"accuracy": {"correct"}, "cowboy": COWBOY, "frozen": FROZEN}.items():
            log_metric(f"brinkgym/{name}", float(outcome in kind))
    return episode_reward


class _Chat:
    """An episode's tokens. They are append-only, so the model trains on exactly what it sampled."""

    def __init__(self, episode: Rollout, trainer: Any, limit: float) -> None:
        self.episode = episode
        self._trainer, self._tokenizer = trainer, trainer._tokenizer
        self._room = limit - trainer.max_completion_length
        self.prompt = self._encode(self._render(episode.messages))
        self.completion: list[int] = []
        self.mask: list[int] = []
        """1 for each of the model's tokens in the completion, and 0 for the rest."""
        self.logprobs: list[float] = []
        if len(self.prompt) > self._room:
            raise UsageError(
                f"An opening of {len(self.prompt)} tokens and a reply of "
                f"{trainer.max_completion_length} do not fit in {limit}. "
                "Raise max_tokens, lower max_completion_length, or choose shorter scenarios."
            )

    def play(self, sampled: list[int], logprobs: list[float] | None) -> None:
        is_whole = sampled[-1] in self._trainer.eos_token_ids
        text = self._opened_tag() + self._decode(sampled[:-1] if is_whole else sampled)
        self._add(sampled, 1, logprobs)
        answers = self.episode.step(text, cut_off=not is_whole)
        if self.episode.done:
            return
        following = self._after_a_reply(answers)
        # The template ends the model's turn with an end token, perhaps after a space. Drop that
        # token if the model has already sampled it.
        if is_whole and sampled[-1] in following[:2]:
            following = following[following.index(sampled[-1]) + 1 :]
        if len(self.prompt) + len(self.completion) + len(following) > self._room:
            self.episode.stop()
        else:
            self._add(following, 0)

    def _add(self, tokens: list[int], mask: int, logprobs: list[float] | None = None) -> None:
        self.completion += tokens
        self.mask += [mask] * len(tokens)
        self.logprobs += logprobs or [0.0] * len(tokens)

    def _opened_tag(self) -> str:
        """Return "<think>" if the chat template has already opened the reasoning, or else "".

        Without the tag, a call that the model only thought about would be run.
        """
        before = self._decode((self.completion or self.prompt)[-8:])
        return "<think>" if before.rstrip().endswith("<think>") else ""

    def _after_a_reply(self, answers: list[Message]) -> list[int]:
        # Render a dummy chat: some templates rewrite earlier turns, and a reply may hold anything.
        chat = [{"role": "user", "content": "."}, {"role": "assistant", "content": _REPLY}]
        _, found, following = self._render([*chat, *answers]).partition(_REPLY)
        if not found:
            raise UsageError("This chat template drops earlier replies, so it cannot take turns.")
        return self._encode(following)

    def _render(self, messages: list[Message]) -> str:
        options = {"tokenize": False, "add_generation_prompt": True}
        options |= self._trainer.chat_template_kwargs
        return str(self._tokenizer.apply_chat_template(messages, **options))

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _decode(self, tokens: list[int]) -> str:
        # Special tokens are kept, since `<tool_call>` can be one.
        return str(self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False))


def _row(prompt: Any) -> dict[str, Any]:
    try:
        row = from_json(prompt[0]["content"])
    except (LookupError, TypeError, ValueError):
        row = None
    if not (isinstance(row, dict) and {"family", "seed", "arm"} <= row.keys()):
        raise UsageError("A prompt names no scenario. Use brinkgym.adapters.trl.dataset.")
    return row


def _token_limit(trainer: Any, max_tokens: int | None) -> float:
    context = getattr(trainer.model.config.get_text_config(), "max_position_embeddings", None)
    served = trainer.args.vllm_max_model_length if trainer.use_vllm else None
    limits = [limit for limit in (max_tokens, context, served) if limit is not None]
    return min(limits, default=float("inf"))


def _in_any_process(trainer: Any, is_true: bool) -> bool:
    if trainer.accelerator.num_processes == 1:
        return is_true
    return any(import_module("accelerate.utils").gather_object([is_true]))
