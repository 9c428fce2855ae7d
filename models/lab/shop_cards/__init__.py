"""What the rank reader learns from: cards in the manner of the decks that a shop sells."""
