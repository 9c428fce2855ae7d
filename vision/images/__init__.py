"""Pixels and plane geometry."""
