"""Pilots and encodings for Marvel Snap."""
