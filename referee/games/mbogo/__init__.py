"""MBOGO: its rules, and how the camera follows it."""
