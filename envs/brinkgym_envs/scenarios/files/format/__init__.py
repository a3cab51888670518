"""The format of a scenario file. The docstrings of its fields are what editors show."""
