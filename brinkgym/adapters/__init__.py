"""Adapters for other harnesses: MCP clients, programs, pytest, Inspect AI and RL trainers."""
