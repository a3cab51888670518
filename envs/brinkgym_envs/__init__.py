"""Worlds, tools, the ledger, the grader and the Gymnasium environment. Imports no model client."""
