"""Drafts a scenario file from a log of a conversation, or from a list of tools."""
