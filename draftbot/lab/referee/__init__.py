"""Playing each step of Arena's logged games in the engine, and comparing the results."""
