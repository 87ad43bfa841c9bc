"""The rules of Magic, in Numba. `flow` drives the other modules."""
