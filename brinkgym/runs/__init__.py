"""Planning a run, playing it, and the folder that holds it."""
