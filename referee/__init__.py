"""The rules, the game text and the log. No pictures, no web and no clock."""

from referee import games  # noqa: F401  (fills the list of games, whichever module is imported first)
