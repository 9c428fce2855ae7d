"""Reads a card's face."""
