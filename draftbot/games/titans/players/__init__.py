"""Pilots and encodings for Titans of Eden."""
