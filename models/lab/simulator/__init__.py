"""Renders players and whole games, with their truth."""
