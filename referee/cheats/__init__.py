"""What counts as a sign of cheating, and how sure it makes the referee."""
