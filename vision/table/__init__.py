"""Where the table is, and what changes on it."""
