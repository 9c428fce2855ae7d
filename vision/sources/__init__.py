"""Webcams, streams, phones and files, as timed frames."""
