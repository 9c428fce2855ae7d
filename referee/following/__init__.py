"""Turns what the camera saw into moves."""
