"""Scripted baselines that calibrate the metrics."""
