"""Follows the players' hands and what they hold."""
