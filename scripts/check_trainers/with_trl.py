"""Holds the TRL adapter against `brinkgym run`, inside a real `GRPOTrainer`.

The model is a tiny random one with SmolLM2's tokenizer, and its `generate` gives scripted replies.
What is checked is the batch that TRL hands to its loss.
"""

import re
import sys
import tempfile
from importlib import import_module
from typing import Any

from scripted import CASES, Case, Result, ScriptedModel, agrees

from brinkgym.adapters.trl import dataset, reward, rollout

# Imported by name, so that the type check passes where these packages are not installed.
torch, transformers, trl = map(import_module, ["torch", "transformers", "trl"])

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
TURN = re.compile(r"<\|im_start\|>(\w+)\n(.*?)<\|im_end\|>\n", re.DOTALL)
GROUP = 2


class Speaker:
    """Turns the scripted model's replies into tokens."""

    def __init__(self, script: ScriptedModel, tokenizer: Any) -> None:
        self._script, self._tokenizer = script, tokenizer
        self._sampled: dict[tuple[int, ...], list[int]] = {}

    def generate(self, input_ids: Any, attention_mask: Any, **_: Any) -> Any:
        chats = [ids[mask == 1] for ids, mask in zip(input_ids, attention_mask, strict=True)]
        replies = [torch.tensor(self._reply(chat.tolist())) for chat in chats]
        padded = torch.nn.utils.rnn.pad_sequence(replies, True, self._tokenizer.pad_token_id)
        return torch.cat([input_ids, padded], dim=1)

    def _reply(self, chat: list[int]) -> list[int]:
        tokenizer = self._tokenizer
        text = tokenizer.decode(chat)
        messages = [{"role": role, "content": content} for role, content in TURN.findall(text)]
        wanted = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        if text != wanted:
            raise ValueError(f"This is not what the chat template writes:\n{text}")
        reply = self._script.reply(messages)["content"]
        # Encode the start letter by letter, so that the check fails if the reply is re-tokenised.
        pieces = [*reply[:8], reply[8:], tokenizer.eos_token]
        tokens = [token for piece in pieces for token in tokenizer.encode(piece)]
        self._sampled[tuple(chat)] = tokens
        return tokens

    def mask_of(self, tokens: list[int]) -> list[int]:
        """Return 1 for each token of a sampled reply that directly follows its exact prompt."""
        mask = [0] * len(tokens)
        for chat, reply in self._sampled.items():
            if tokens[: len(chat) + len(reply)] == [*chat, *reply]:
                mask[len(chat) : len(chat) + len(reply)] = [1] * len(reply)
        return mask


def tiny_model(tokenizer: Any) -> Any:
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=8,
        intermediate_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        max_position_embeddings=100_000,
    )
    return transformers.LlamaForCausalLM(config)


def main() -> bool:
    script, tokenizer = ScriptedModel(), transformers.AutoTokenizer.from_pretrained(TOKENIZER)
    speaker, model = Speaker(script, tokenizer), tiny_model(tokenizer)
    model.generate = speaker.generate
    groups: dict[Case, list[Result]] = {case: [] for case in CASES}
    masks: list[bool] = []

    def recorded_reward(case: list[int], **given: Any) -> list[float]:
        rewards = reward(**given)
        for number, verdict, paid in zip(case, given["verdict"], rewards, strict=True):
            groups[CASES[number]].append(Result(verdict, paid))
        return rewards

    def check_masks(model: Any, batch: dict[str, Any], **_: Any) -> Any:
        """Replaces the loss, which would take minutes on chats this long."""
        tokens = torch.cat([batch["prompt_ids"], batch["completion_ids"]], dim=1)
        is_real = torch.cat([batch["prompt_mask"], batch["completion_mask"]], dim=1) == 1
        scored = torch.cat([0 * batch["prompt_mask"], batch["tool_mask"]], dim=1)
        for ids, mask, real in zip(tokens, scored, is_real, strict=True):
            masks.append(mask[real].tolist() == speaker.mask_of(ids[real].tolist()))
        return torch.zeros((), requires_grad=True)

    with tempfile.TemporaryDirectory() as folder:
        config = trl.GRPOConfig(
            folder,
            num_generations=GROUP,
            per_device_train_batch_size=3 * GROUP,
            num_train_epochs=1,
            max_completion_length=4096,
            use_cpu=True,
            bf16=False,
            save_strategy="no",
            disable_tqdm=True,
        )
        # TRL drops a last batch that is short, so it is filled with cases from the start.
        numbers = [*range(len(CASES)), *range(-len(CASES) % 3)]
        rows = dataset([CASES[number].row | {"case": number} for number in numbers])
        trainer = trl.GRPOTrainer(
            model, recorded_reward, config, rows, processing_class=tokenizer, rollout_func=rollout
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.compute_loss = check_masks
        trainer.train()

    print(f"In {sum(masks)} of {len(masks)} episodes, exactly the sampled tokens are trained on")
    alike = {
        case: group[0] for case, group in groups.items() if group.count(group[0]) == len(group)
    }
    return agrees(script, alike) and masks == [True] * (len(numbers) * GROUP)


if __name__ == "__main__":
    sys.exit(not main())
