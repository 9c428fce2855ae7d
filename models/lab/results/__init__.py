"""Takes the figures of docs/results.md, and writes its tables."""
