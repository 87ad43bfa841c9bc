"""Race for the Galaxy's players: a planner under two networks, and a script."""
