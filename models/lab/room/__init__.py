"""A simulator in three dimensions: seated people at a table, filmed with exact labels and truth."""
