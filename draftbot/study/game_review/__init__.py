"""The review of one game from Arena, of only what can be shown."""
