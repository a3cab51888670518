"""The taskset `brinkgym-verifiers`. verifiers looks for one only in a top-level module."""

from brinkgym.adapters.verifiers_taskset import BrinkHarness, BrinkTaskset, LocalEnv

__all__ = ["BrinkHarness", "BrinkTaskset", "LocalEnv"]
