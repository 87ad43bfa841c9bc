"""The pick model: its inputs, its saved form, and running it. Only `training` imports torch."""
