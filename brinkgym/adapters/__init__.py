"""Episodes offered to other harnesses: MCP clients, and Inspect AI."""
