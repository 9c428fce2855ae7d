"""Pixels to observations. It is handed its weights, and knows no game."""

from vision.sources.macos import load_video_libraries

load_video_libraries()
