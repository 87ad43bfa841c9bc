"""The overlay's windows."""
