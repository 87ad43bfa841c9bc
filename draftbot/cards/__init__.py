"""Cards, a set's catalog, name matching, features and deck lists. No network, no torch."""
