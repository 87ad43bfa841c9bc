"""What a compiled card is for, what it rewards and what it supplies."""
