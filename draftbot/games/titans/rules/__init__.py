"""The rules and cards of Titans of Eden."""
