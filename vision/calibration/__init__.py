"""Finds the table in a picture, and checks the view."""
