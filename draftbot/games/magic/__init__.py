"""Magic: The Gathering for limited play. Cards are data: see `parser`, then `engine`."""
