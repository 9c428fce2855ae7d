"""Decks that a family teaches: from photos, or during play."""
