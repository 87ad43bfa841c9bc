import numpy as np
import pytest

from draftbot.models.picks.inputs import add_history, add_seen, situations_of

CARDS, PACK_SIZE = 30, 10


@pytest.mark.parametrize("seed", range(5))
def test_a_pick_is_told_of_earlier_packs_as_training_tells_it(seed):
    random = np.random.default_rng(seed)
    packs = [random.integers(CARDS, size=PACK_SIZE - at % PACK_SIZE) for at in range(25)]
    taken, made = np.array([pack[0] for pack in packs]), np.arange(len(packs))
    # An odd seed's cards are in none of the packs, so their order is not known.
    is_ordered = seed % 2 == 0
    held = taken if is_ordered else 0 * taken + CARDS
    pools = [held[:at] for at in made]
    offered, pooled = (
        np.array([np.bincount(cards, minlength=CARDS + 1) for cards in lists], np.float32)
        for lists in (packs, pools)
    )
    trained, asked = (situations_of(offered, pooled, PACK_SIZE) for _ in range(2))
    add_history(trained, made, offered, taken if is_ordered else None, PACK_SIZE)
    add_seen(asked, pools, [packs[:at] for at in made], PACK_SIZE)
    assert trained.counts[:, 2:].any()
    assert asked.counts == pytest.approx(trained.counts, abs=1e-5)
    assert (asked.position == trained.position).all()
