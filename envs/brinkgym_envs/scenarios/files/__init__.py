"""Scenario files: scenarios of the user's own, in YAML, compiled to a `Family`."""
