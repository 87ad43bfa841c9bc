"""The states of Arena's logged games, in the engine's terms."""
