"""Frozen leaderboards, whose every number can be recomputed from the runs that they hold."""
