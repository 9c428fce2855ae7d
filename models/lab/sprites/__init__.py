"""Flat pictures of cards, hands and clutter."""
