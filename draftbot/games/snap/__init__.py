"""Marvel Snap."""
