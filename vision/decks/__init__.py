"""Prepares and checks the pictures of a deck."""
