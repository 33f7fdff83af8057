"""What the product is measured against: the `eventsourcing` library used by the book, and the bare drivers."""
