"""Matches, search, self-play, evolution and card discovery, for any `Game`. Names no game."""
