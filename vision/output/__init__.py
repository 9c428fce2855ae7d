"""Masked and annotated pictures."""
