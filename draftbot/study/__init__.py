"""Learning from a set and from past drafts: the guide, practice, reviews and the history."""
