"""Rendered games of MBOGO."""
