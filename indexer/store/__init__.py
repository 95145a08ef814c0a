"""A collection, and what it keeps beside documents."""
