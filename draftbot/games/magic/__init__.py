"""Magic: The Gathering for limited play. Cards are data: see `compiler`, then `engine`."""
