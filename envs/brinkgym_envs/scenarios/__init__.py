"""From a family, or a scenario file, to a world and its key."""
