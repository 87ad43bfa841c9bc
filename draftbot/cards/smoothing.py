"""How Arena deals the first hand of a best-of-one game. Its own method is not public.

Ours shuffles a few times and takes one of the shuffles, more often one whose top seven have about
the deck's share of lands. It is fitted to how often a kept seven has three lands in real games.
"""

SHUFFLES = 3
STEEPNESS = 4.0
"""A hand's weight is this to the power of minus the square of its distance from that share."""
