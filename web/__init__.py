"""The command line, the dashboard, and the wiring of everything below them."""
