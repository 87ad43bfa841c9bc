"""What a player asks for."""
