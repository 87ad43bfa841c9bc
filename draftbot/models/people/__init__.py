"""What people put in a deck, as evidence of what wins."""
