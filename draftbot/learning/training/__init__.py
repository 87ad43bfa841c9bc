"""Training networks by self-play. The only part of `learning` that imports torch."""
