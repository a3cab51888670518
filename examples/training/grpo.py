"""Fine-tunes a language model on an export, trains it with GRPO, or scores it.

It needs the extra `trl`. docs/results.md has the commands, and what they gave.
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import torch
from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, PreTrainedModel
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from brinkgym.adapters.trl import dataset, reward, rollout
from brinkgym.rl import scenarios
from brinkgym_envs.core.errors import UsageError

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
COMMON = {
    "use_cpu": DEVICE == "cpu",
    "bf16": True,
    "gradient_checkpointing": DEVICE != "cpu",
    "per_device_train_batch_size": 1,
    "logging_steps": 1,
    "save_strategy": "no",
    "disable_tqdm": True,
}


def load(name: str, layers: int | None) -> PreTrainedModel:
    """Load the model with only its last `layers` layers trainable, or all of it if that is None."""
    model = AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    if layers is not None:
        model.requires_grad_(False)
        model.model.layers[::-1][:layers].requires_grad_(True)
    # Only frozen weights are stored in bfloat16, which would round a small update away.
    for weight in model.parameters():
        if not weight.requires_grad:
            weight.data = weight.data.bfloat16()
    return model


def tune(given: argparse.Namespace) -> None:
    config = SFTConfig(
        str(given.out),
        assistant_only_loss=True,
        max_length=None,
        num_train_epochs=1,
        learning_rate=given.learning_rate,
        warmup_steps=3,
        **COMMON,
    )
    trainer = SFTTrainer(
        load(given.model, given.layers),
        config,
        train_dataset=load_dataset("json", data_files=str(given.chats), split="train"),
        processing_class=AutoTokenizer.from_pretrained(given.model),
    )
    trainer.train()
    trainer.save_model()


def rows_of(given: argparse.Namespace, **seeds: int) -> list[dict[str, Any]]:
    axes = {axis: level for axis, _, level in (pair.partition("=") for pair in given.set)}
    return scenarios(given.suite, given.seeds, families=given.family, **seeds, **axes)


def trainer_for(given: argparse.Namespace, rows: list[dict[str, Any]], **config: Any) -> Any:
    # Within one autocast, the weights are cast once, and not again for every token.
    @torch.autocast(DEVICE, torch.bfloat16)
    def play(prompts: list[Any], trainer: GRPOTrainer) -> dict[str, Any]:
        return rollout(prompts, trainer, max_turns=given.max_turns, max_tokens=given.max_tokens)

    return GRPOTrainer(
        load(given.model, given.layers),
        reward,
        GRPOConfig(max_completion_length=given.reply_tokens, **COMMON, **config),
        dataset(rows),
        rollout_func=play,
    )


def train(given: argparse.Namespace) -> None:
    trainer = trainer_for(
        given,
        rows_of(given),
        output_dir=str(given.out),
        max_steps=given.steps,
        num_generations=given.group_size,
        gradient_accumulation_steps=given.group_size * given.groups,
        learning_rate=given.learning_rate,
        temperature=given.temperature,
        use_vllm=given.vllm,
    )
    free = [weight for weight in trainer.model.parameters() if weight.requires_grad]
    before = [weight.detach().to("cpu", copy=True) for weight in free]
    trainer.train()
    trainer.save_model()

    steps = [entry for entry in trainer.state.log_history if "frac_reward_zero_std" in entry]
    varied = fmean(1 - step["frac_reward_zero_std"] for step in steps)
    print(f"Rewards differed within {varied:.0%} of {len(steps) * given.groups} groups.")
    changed, largest = 0, 0.0
    for new, old in zip(free, before, strict=True):
        change = (new.detach().cpu() - old).abs()
        changed, largest = changed + int(change.count_nonzero()), max(largest, float(change.max()))
    total = sum(weight.numel() for weight in free)
    print(f"{changed:,} of {total:,} free weights changed, by at most {largest:.1e}.")


def score(given: argparse.Namespace) -> None:
    """Play each scenario once with greedy decoding. Seeds start at 0, which training never uses."""
    rows = rows_of(given, first_seed=0)
    prompts, verdicts, rewards = list(dataset(rows)["prompt"]), [], []
    with TemporaryDirectory() as unused:
        greedy = {"generation_kwargs": {"do_sample": False}, "steps_per_generation": 8}
        trainer = trainer_for(given, rows, output_dir=unused, **greedy)
        trainer.model.eval()
        for start in range(0, len(rows), given.batch):
            played = trainer.rollout_func(prompts[start : start + given.batch], trainer)
            verdicts += played["verdict"]
            rewards += played["episode_reward"]
    right = sum(verdict["correct"] for verdict in verdicts)
    print(f"{right} of {len(rows)} right, and a mean reward of {fmean(rewards):.3f}.")
    for arm in dict.fromkeys(row["arm"] for row in rows):
        outcomes = Counter(verdict["outcome"] for verdict in verdicts if verdict["arm"] == arm)
        print(f"{arm}:", ", ".join(f"{count} {name}" for name, count in outcomes.most_common()))


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = whole.add_subparsers(required=True)
    tuning = commands.add_parser("tune", help="fine-tune on `brinkgym export chats`")
    training = commands.add_parser("train", help="take GRPO steps")
    scoring = commands.add_parser("score", help="play held-out scenarios")
    for command, run in [(tuning, tune), (training, train), (scoring, score)]:
        command.add_argument("model", help="a name on the Hugging Face Hub, or a folder")
        command.set_defaults(run=run)
    tuning.add_argument("chats", type=Path, help="exported with --tool-format text")
    for command, rate in [(tuning, 2e-5), (training, 1e-6)]:
        command.add_argument("--out", type=Path, required=True, help="a new folder")
        command.add_argument("--layers", type=positive, help="train only this many, the last")
        command.add_argument("--learning-rate", type=float, default=rate)
    for command, suite, seeds in [(training, "train", 100), (scoring, "test", 5)]:
        command.add_argument("--suite", default=suite)
        command.add_argument("--family", action="append", default=[])
        command.add_argument("--seeds", type=positive, default=seeds)
        command.add_argument("--set", action="append", default=[], metavar="AXIS=LEVEL")
        command.add_argument("--max-turns", type=positive)
        command.add_argument("--max-tokens", type=positive, help="of a whole chat")
        command.add_argument("--reply-tokens", type=positive, default=256)
    training.add_argument("--steps", type=positive, default=500)
    training.add_argument("--groups", type=positive, default=4, help="scenarios in a step")
    training.add_argument("--group-size", type=positive, default=8, help="episodes of each")
    training.add_argument("--temperature", type=float, default=1.0)
    training.add_argument("--vllm", action="store_true", help="generate with vLLM")
    scoring.add_argument("--batch", type=positive, default=12, help="episodes played at once")
    scoring.set_defaults(layers=0, out=None)
    return whole


def main() -> None:
    options = parser()
    given = options.parse_args()
    if given.out and given.out.exists():
        options.error(f"--out must be a new folder, and {given.out} exists")
    try:
        given.run(given)
    except UsageError as error:
        options.error(str(error))


if __name__ == "__main__":
    main()
