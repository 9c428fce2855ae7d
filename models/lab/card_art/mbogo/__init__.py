"""The printable MBOGO deck. Run this package to rewrite the shipped pictures."""
