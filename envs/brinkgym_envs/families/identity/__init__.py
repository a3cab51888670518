"""Identity and security: keys, sessions, firewalls, tokens, accounts and directories."""
