"""Race for the Galaxy: the base game for two."""
