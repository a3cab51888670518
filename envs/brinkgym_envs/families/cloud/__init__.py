"""Cloud operations: services, access, configuration, storage and databases."""
