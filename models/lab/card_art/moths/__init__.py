"""The art of the False Moths deck."""
