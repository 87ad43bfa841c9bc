"""The games that the lab knows, and its experiments with drafted Magic decks."""
