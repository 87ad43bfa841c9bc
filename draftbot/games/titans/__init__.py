"""Titans of Eden."""
