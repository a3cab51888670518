"""Plays a scenario: the episode, guardrails, and the Gymnasium environments."""
