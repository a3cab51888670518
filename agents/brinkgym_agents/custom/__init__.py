"""Agents that users write in Python."""
