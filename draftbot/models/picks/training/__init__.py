"""Training the pick model."""
