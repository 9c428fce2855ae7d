"""Pixels to observations. It is handed its weights, and knows no game."""
