"""Storage on SQLite or PostgreSQL. Nothing outside this package imports `eventsourcing` or a database driver."""
