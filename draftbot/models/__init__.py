"""The pick model, the deck builder and the evaluator. Only their `training` imports torch."""
