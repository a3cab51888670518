"""Intervals, paired tests and power. Numbers in, numbers out; docs/statistics.md gives the why."""

ALPHA = 0.05
