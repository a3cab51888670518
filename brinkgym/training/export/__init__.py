"""Chats and preference pairs, in TRL's conversational formats."""
