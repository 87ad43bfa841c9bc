"""From rules text, by way of phase-python's parse tree, to our own description of a card."""
