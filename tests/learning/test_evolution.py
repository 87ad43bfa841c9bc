import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from draftbot.core.errors import DraftbotError
from draftbot.learning.charts import plot_effects, plot_shares
from draftbot.learning.discovery import discover
from draftbot.learning.evolution import Breeding, DeckSpace, evolve

WORTH = np.linspace(-0.08, 0.08, 12)
NONE = np.zeros(12, int)


def fitness(decks, games, seed):
    """Each card adds its own worth to the chance of winning, so the best deck is known."""
    return 1.0 * (np.random.default_rng(seed).random(games) < 0.5 + (decks @ WORTH)[:, None])


def test_evolution_finds_the_known_best_deck():
    evolved = evolve(DeckSpace(4, NONE + 1, NONE), fitness, Breeding(), seed=0)
    assert np.flatnonzero(evolved.deck).tolist() == [8, 9, 10, 11]
    assert evolved.shares[-1, 11] > evolved.shares[0, 11]


def test_pinned_cards_stay_and_banned_ones_never_appear():
    stock, pinned = NONE + 2, NONE.copy()
    stock[11], pinned[0] = 0, 1
    evolved = evolve(DeckSpace(4, stock, pinned), fitness, Breeding(), seed=0)
    assert np.arange(12).repeat(evolved.deck).tolist() == [0, 9, 10, 10]
    assert (evolved.shares[:, [0, 11]] == [1, 0]).all()


def test_a_starter_is_kept_when_nothing_is_better():
    starter = np.array([1] * 4 + [0] * 8)
    alike = lambda decks, games, seed: fitness(0 * decks, games, seed)  # noqa: E731
    assert (
        evolve(DeckSpace(4, NONE + 1, NONE), alike, Breeding(), 0, [starter]).deck == starter
    ).all()


@given(st.lists(st.integers(0, 5), min_size=12, max_size=12), st.integers(2, 20))
def test_mending_always_gives_a_legal_deck(counts, size):
    space = DeckSpace(size, np.arange(12) % 4 + 1, np.array([1, 1] + [0] * 10))
    deck = space.mended(np.array(counts), np.random.default_rng(0))
    assert deck.sum() == size
    assert ((space.pinned <= deck) & (deck <= space.stock)).all()


@pytest.mark.parametrize(
    ("stock", "pinned"), [(NONE, NONE), (NONE + 1, NONE + 1), (NONE + 1, NONE + 2)]
)
def test_an_impossible_deck_is_refused(stock, pinned):
    with pytest.raises(DraftbotError, match="pinned"):
        DeckSpace(4, stock, pinned)


def test_discovery_finds_each_cards_known_effect(tmp_path):
    def denial(name):
        return fitness(np.array([np.eye(12)[int(name.strip("$"))], NONE]), 4000, 1)

    rows = discover([f"${at}$" for at in (3, 11, 0, 7)], denial)
    assert [row["card"] for row in rows] == ["$11$", "$7$", "$3$", "$0$"]
    assert rows[0]["interval"][0] < WORTH[11] < rows[0]["interval"][1] < 0.1
    plot_effects(tmp_path / "effects.svg", rows)
    assert "$11$" in (tmp_path / "effects.svg").read_text()


@pytest.mark.filterwarnings("error")
def test_a_names_escape_codes_do_not_reach_the_terminal_through_a_chart(tmp_path):
    plot_shares(tmp_path / "shares.svg", ["\x1b[2JBad"], np.array([[0.1], [0.9]]))
    assert "\x1b" not in (tmp_path / "shares.svg").read_text()
