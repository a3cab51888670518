"""Tools that run an agent's own script, in memory: a shell and a database."""
