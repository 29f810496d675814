"""Names the cards that were found."""
