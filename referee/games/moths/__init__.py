"""False Moths."""
