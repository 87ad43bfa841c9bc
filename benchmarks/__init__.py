"""Measurements on real data. Run each as `python -m benchmarks.NAME`; see docs/figures.md."""
