"""The forecast of real win rates for a set that nobody has played yet."""
