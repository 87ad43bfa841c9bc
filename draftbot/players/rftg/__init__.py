"""See `nets`."""
