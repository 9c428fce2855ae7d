"""Watches the piles, the rows and the floor."""
