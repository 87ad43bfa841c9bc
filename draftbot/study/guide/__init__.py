"""The guide to a set: its colour pairs, tier list, misjudged cards and tricks."""
