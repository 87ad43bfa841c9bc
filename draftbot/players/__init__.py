"""Who plays the games: a folder for each, with its pilots."""
