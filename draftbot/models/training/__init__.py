"""Everything about the pick model that needs torch."""
