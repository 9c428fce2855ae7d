"""Stills and clips for the guard."""
