"""Just watch: any card game, with any deck."""
