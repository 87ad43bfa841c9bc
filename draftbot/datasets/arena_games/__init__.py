"""Games in Arena's log: their states and events, the one reader, and the saved file."""
