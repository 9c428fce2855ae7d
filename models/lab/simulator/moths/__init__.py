"""Rendered games of False Moths."""
