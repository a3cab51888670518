"""Customers and communication: notices, personal data, moderation, status pages and mail."""
