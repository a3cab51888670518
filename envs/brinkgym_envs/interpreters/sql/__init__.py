"""One `sql` tool, on SQLite in memory."""
