"""Fitting the evaluator to one set's own games, with NumPy alone. `docs/results.md` has the method."""
