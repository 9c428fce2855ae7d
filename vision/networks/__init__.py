"""Runs the detector and the matcher."""
