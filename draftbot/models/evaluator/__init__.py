"""The deck evaluator: a deck's expected win rate in real play."""
