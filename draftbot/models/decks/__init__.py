"""The deck builder: which cards of a pool people play."""
