"""Draws our own decks."""
