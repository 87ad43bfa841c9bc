"""The pick model: its inputs, networks, training and saved form. Only `training` imports torch."""
