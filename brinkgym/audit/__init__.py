"""Measures whether a suite can be solved, and whether any shortcut solves it."""
