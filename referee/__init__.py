"""The rules, the game text and the log. No pictures, no web and no clock."""
