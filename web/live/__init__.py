"""The running table: its camera, its game and its screens."""
