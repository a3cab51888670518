"""The seeds to train on."""

TRAINING_SEEDS = range(1_000_000, 2**31)
"""Far from the seeds that runs are scored on, which start at 0."""
