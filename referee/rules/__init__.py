"""Game text, and the list of games."""
