"""Referees a video file."""
