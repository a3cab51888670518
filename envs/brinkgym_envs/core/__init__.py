"""What every scenario is made of: records, tools, actions, the ledger and the executor."""
