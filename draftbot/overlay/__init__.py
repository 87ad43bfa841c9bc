"""Advice drawn on Arena's own window. Only `qt` needs Qt."""
