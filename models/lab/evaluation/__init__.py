"""Measures the networks and the whole pipeline."""
