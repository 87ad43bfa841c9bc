"""The rules and cards of Marvel Snap."""
