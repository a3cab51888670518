"""Intervals, paired tests and power, on plain numbers. docs/statistics.md explains the methods."""

ALPHA = 0.05
