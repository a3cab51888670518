"""One `bash` tool, on bashkit's interpreter and its in-memory file system."""
