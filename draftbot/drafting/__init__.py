"""Magic's boosters, pods, deck builder and field of opponents."""
