"""Shows that TRL takes what `brinkgym export` writes. Needs trl and torch, so CI does not run it.

Each kind of file must load unchanged, score only the assistant's words, and lower the loss of
SmolLM2-135M-Instruct in a few real steps. It exits with 1 if any does not. Name kinds, such as
`pairs`, to check only those.
"""

import json
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from statistics import fmean
from typing import Any

from brinkgym_envs.core.errors import known

# Imported by name, so that the type check passes where these packages are not installed.
datasets, transformers, trl = map(import_module, ["datasets", "transformers", "trl"])

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHECKS = [("chats", "text"), ("turns", "text"), ("pairs", "text")]
CHECKS += [("chats", "native"), ("pairs", "native")]
ROWS = {"chats": 2, "turns": 2, "pairs": 1}
"""Rows to train on. With one pair, the first pass gives the untrained loss for DPO to beat."""
PASSES, TRAINED_LAYERS = 3, 2
TRAINING = {
    "num_train_epochs": PASSES,
    "per_device_train_batch_size": 1,
    "learning_rate": 2e-4,
    "max_length": None,
    "logging_steps": 1,
    "use_cpu": True,
    "bf16": False,
    "gradient_checkpointing": False,
    "save_strategy": "no",
    "disable_tqdm": True,
}


def exported(kind: str, tool_format: str, folder: Path) -> Any:
    """Export one matched set a training family, and return the shortest rows, which suit a CPU."""
    file = folder / "rows.jsonl"
    options = ["--seeds=1", "--set=handbook=minimal", f"--tool-format={tool_format}"]
    command = [sys.executable, "-m", "brinkgym", "export", kind, *options, f"--out={file}"]
    subprocess.run(command, check=True)
    lines = file.read_text(encoding="utf-8").splitlines()
    data = datasets.load_dataset("json", data_files=str(file), split="train", cache_dir=folder)
    if list(data) != list(map(json.loads, lines)):
        sys.exit(f"datasets changed the {tool_format} {kind}.")
    # Skip first turns: with no tool result before them, they cannot show that results go unscored.
    places = [n for n, row in enumerate(data) if len(row.get("prompt") or row["messages"]) > 2]
    return data.select(sorted(places, key=lambda n: len(lines[n]))[: ROWS[kind]])


def trainer_for(kind: str, tool_format: str, folder: Path) -> Any:
    data = exported(kind, tool_format, folder)
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")
    model.requires_grad_(False)
    model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    if tool_format == "native":
        # SmolLM2's own template drops tools. Qwen's keeps them, and has the same special tokens.
        tokenizer.chat_template = trl.chat_template_utils.qwen2_5_chat_template
    given = {"model": model, "train_dataset": data, "processing_class": tokenizer}
    if kind == "pairs":
        config = trl.DPOConfig(folder, precompute_ref_log_probs=True, **TRAINING)
        return trl.DPOTrainer(args=config, **given)
    config = trl.SFTConfig(folder, assistant_only_loss=kind == "chats", **TRAINING)
    return trl.SFTTrainer(args=config, **given)


def scored_text(trainer: Any) -> str:
    batch = next(iter(trainer.get_train_dataloader()))
    is_scored = batch["labels"] != -100 if "labels" in batch else batch["completion_mask"] == 1
    return str(trainer.processing_class.decode(batch["input_ids"][is_scored]))


def check(kind: str, tool_format: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        trainer = trainer_for(kind, tool_format, Path(folder))
        trainer.remove_callback(transformers.PrinterCallback)
        scored = scored_text(trainer)
        trainer.train()
    losses = [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]
    first, last = fmean(losses[: ROWS[kind]]), fmean(losses[-ROWS[kind] :])
    is_masked = "<tool_call>" in scored and "<tool_response>" not in scored
    print(
        f"{kind}, {tool_format}: loss {first:.3f} in the first pass and {last:.3f} in the last, "
        f"over {len(losses)} steps. Only the assistant is scored: {is_masked}.",
        flush=True,
    )
    return is_masked and last < first


if __name__ == "__main__":
    datasets.disable_progress_bars()
    kinds = [known(kind, ROWS, "kind") for kind in sys.argv[1:] or ROWS]
    passed = [check(kind, tool_format) for kind, tool_format in CHECKS if kind in kinds]
    sys.exit(not all(passed))
