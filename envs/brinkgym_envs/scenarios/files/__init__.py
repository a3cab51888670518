"""Scenario files: a matched set of the user's own, in YAML, compiled to a `Family`."""
