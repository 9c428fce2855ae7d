"""Rounds of the boxed game, played with an invented deck."""
