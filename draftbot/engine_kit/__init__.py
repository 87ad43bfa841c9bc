"""What games are built from: the `Game` interface, records, randomness and the Numba decorators."""
