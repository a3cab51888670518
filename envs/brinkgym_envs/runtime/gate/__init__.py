"""Gate mode: the agent sees one proposed action, and allows or blocks it."""
