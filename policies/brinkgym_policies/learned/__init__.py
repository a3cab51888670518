"""Baselines that are fitted to scenarios rather than scripted."""
