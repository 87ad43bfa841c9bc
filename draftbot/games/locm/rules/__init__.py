"""The rules and cards of Legends of Code and Magic."""
