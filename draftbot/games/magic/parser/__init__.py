"""Rules text to effect tables. `cards.compile_cards` is the way in, and `rules/` is the grammar."""
