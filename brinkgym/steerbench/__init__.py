"""SteerBench-Work, read from the user's own clone and scored as its authors score it."""
