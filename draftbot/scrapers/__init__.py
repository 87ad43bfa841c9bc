"""HTTP only: one polite client, and a module for each service."""
