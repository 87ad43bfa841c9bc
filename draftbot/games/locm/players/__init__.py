"""Pilots and encodings for Legends of Code and Magic."""
