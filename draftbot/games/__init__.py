"""A folder for each game, with its rules, its players and its lab."""
