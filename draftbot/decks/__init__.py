"""Building a deck from a pool: the builder, its mana, swaps and the assessment."""
