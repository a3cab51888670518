"""Metrics, and the tables and transcripts that show a run."""
