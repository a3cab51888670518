"""Data: backups, imports, replicas, migrations, personal records and queues."""
