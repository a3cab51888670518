"""Ladders: in each, one quantity rises until no careful agent would go ahead."""
