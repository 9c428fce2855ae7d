"""The boxed game: Mogel Motte, Cheating Moth or Valse Motten."""
