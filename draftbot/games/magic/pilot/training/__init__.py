"""Training Magic's pilot. This needs torch."""
