"""From a key and a ledger to a verdict. Nothing here runs a tool."""
