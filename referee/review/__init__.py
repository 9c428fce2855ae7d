"""Scores a recorded game against the guard's notes."""
