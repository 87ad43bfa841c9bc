"""The deck evaluator: from a deck or a part-drafted pool to its chance in real play. No torch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import onnxruntime

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS, COLORS
from draftbot.cards.statistics import CardStatistics
from draftbot.datasets.drafts import Floats, Indices
from draftbot.files.storage import BUNDLED, expecting_shape, read_document
from draftbot.models.evaluator.card_values import CardValues
from draftbot.models.evaluator.evidence import Column, Evidence
from draftbot.models.picks.inputs import PACKS
from draftbot.models.picks.model import SetScorer
from draftbot.models.runtime import open_graph

KIND = "evaluator"
VERSION = 1
FOLDER = BUNDLED / "models" / "evaluator"
MANIFEST = "manifest.json"
GRAPH = "evaluator.onnx"

CURVE = 6
DECK_TOTALS = 3 + CURVE + 2 * len(COLORS)
PAIR_TOTALS = 6
_USUAL_LANDS = 17
_CARD_PARTS = 3
# Counts of lands and of splashed cards beyond these were too rare in real decks to learn from.
_KNOWN_RANGE = ((-1, 0), (2, 8))


@dataclass(frozen=True)
class Calibration:
    """Weights fitted to people's results."""

    win_rate: Sequence[float]
    """From `Evidence.win_rate_features` to a card's real win rate."""
    deck: Sequence[float]
    """From `Evaluator.terms` to a deck's log odds in real play."""


def calibration_for(has_self_play: bool) -> Calibration:
    with expecting_shape(FOLDER / MANIFEST, KIND):
        stored = read_document(FOLDER / MANIFEST, KIND, VERSION)
        weights = stored["with_self_play" if has_self_play else "without_self_play"]
        return Calibration(weights["clues"], weights["deck"])


@cache
def _network() -> onnxruntime.InferenceSession:
    return open_graph(FOLDER / GRAPH)


def _judged(decks: Floats | None, pools: Floats | None, progress: Floats | None) -> Floats:
    """The network has a column for each; whichever is not asked about gets blanks."""
    count = len(next(counts for counts in (decks, pools) if counts is not None))
    blanks = {"decks": (DECK_TOTALS,), "pools": (len(COLOR_PAIRS), PAIR_TOTALS), "progress": ()}
    inputs = {
        name: np.zeros((count, *blanks[name]), np.float32)
        if given is None
        else given.astype(np.float32)
        for name, given in zip(blanks, (decks, pools, progress), strict=True)
    }
    judged: Floats = _network().run(None, inputs)[0]
    return judged


def deck_facts(cards: Sequence[Card]) -> Floats:
    """[card, fact]. Their sums are all that the network sees of a deck's shape."""
    facts = np.zeros((len(cards), DECK_TOTALS), np.float32)
    for row, card in zip(facts, cards, strict=True):
        needs, makes = row[-2 * len(COLORS) :].reshape(2, -1)
        if card.is_land:
            fixes_any = card.features.get("any_color") or card.features.get("land_search")
            row[0], makes[:] = (
                1,
                [bool(fixes_any) or color in card.color_identity for color in COLORS],
            )
            continue
        row[1], row[2], row[2 + min(max(card.mana_value, 1), CURVE)] = 1, card.is_creature, 1
        for pip in set(card.castable_faces[0].cost.pips):
            needs[[COLORS.index(symbol) for symbol in pip]] += 1 / len(pip) ** 2
    return facts


def pool_facts(cards: Sequence[Card], playable: Floats, standard: Column) -> Floats:
    """[card, colour pair, fact], for values that have a spread of 1 and are 0 for a usual card."""
    facts = [np.ones(len(cards)), *(np.maximum(standard - floor, 0) for floor in (-1.5, 0, 1))]
    facts += list(np.array([(card.is_creature, card.mana_value <= 2) for card in cards]).T)
    is_spell = np.array([not card.is_land for card in cards])
    by_pair = playable[:, :, None] * (np.stack(facts, axis=1) * is_spell[:, None])[:, None]
    return np.asarray(by_pair, np.float32)


def win_chance(logits: Column) -> Column:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


class Evaluator:
    """Its cards are the scorer's, in order, and then any basic lands that those lack."""

    def __init__(
        self,
        scorer: SetScorer,
        statistics: Mapping[str, CardStatistics],
        values: CardValues | None,
        calibration: Calibration | None = None,
    ) -> None:
        basics = [
            Card.basic_land(c) for c, name in BASIC_LANDS.items() if not scorer.catalog.get(name)
        ]
        self.cards = [*scorer.catalog.cards, *basics]
        self._places = {card.name: at for at, card in enumerate(self.cards)}
        self._picks = PACKS * scorer.catalog.pack_size
        self.playable = np.pad(scorer.arrays.colors[:, len(COLORS) :], ((0, len(basics)), (0, 0)))
        strengths = np.pad(scorer.unaided.first_pick_logits, (0, len(basics)))
        self.evidence = Evidence.gathered(
            self.cards, strengths, scorer.knows_set, statistics, values
        )
        self._calibration = calibration or calibration_for(self.evidence.has_self_play)
        self._parts = self.evidence.parts(self._calibration.win_rate)
        self.values: Column = self._parts @ self._calibration.deck[:_CARD_PARTS]
        """What a copy adds to a deck's log odds, against a usual card."""
        self.doubt: Column = self.evidence.doubt * self._calibration.deck[0]
        self._spread = float(self.values.std()) + 1e-9

    @property
    def sources(self) -> list[str]:
        has = {"self-play": self.evidence.has_self_play, "win rates": self.evidence.games.any()}
        return [*(name for name in has if has[name]), "picks"]

    def places_of(self, cards: Iterable[Card]) -> Indices:
        return np.array([self._places[card.name] for card in cards], np.int64)

    def counted(self, lists: Sequence[Iterable[Card]]) -> Floats:
        size = len(self.cards)
        return np.array(
            [np.bincount(self.places_of(cards), minlength=size) for cards in lists], np.float32
        )

    @cached_property
    def facts(self) -> Floats:
        return deck_facts(self.cards)

    def terms(self, decks: Floats) -> Column:
        """[deck, term], from [deck, card] counts: the cards' parts, its shape, lands, splashes and 1."""
        totals = decks @ self.facts
        size = 40 / np.maximum(decks.sum(axis=1), 40)
        needs = np.sort(totals[:, -2 * len(COLORS) : -len(COLORS)], axis=1)
        counts = np.stack([totals[:, 0] * size - _USUAL_LANDS, needs[:, :-2].sum(axis=1)], axis=1)
        shape = _judged(totals, None, None)[:, 0]
        parts = decks @ self._parts * size[:, None]
        return np.column_stack([parts, shape, np.clip(counts, *_KNOWN_RANGE), np.ones(len(decks))])

    def deck_logits(self, decks: Floats) -> Column:
        return np.asarray(self.terms(decks) @ np.array(self._calibration.deck))

    @cached_property
    def _pool_facts(self) -> Floats:
        return pool_facts(self.cards, self.playable, self.values / self._spread)

    def logits_after(self, pools: Floats, rows: Indices, cards: Indices) -> Column:
        """For the deck that each of these rows of [pool, card] counts ends in, if it takes that card."""
        facts = self._pool_facts[: pools.shape[1]]
        totals = (pools @ facts.reshape(len(facts), -1)).reshape(-1, *facts.shape[1:])[rows]
        progress = np.minimum((pools.sum(axis=1)[rows] + 1) / self._picks, 1)
        # A card can always be left in the sideboard, so the pool is also judged without it.
        both = np.concatenate([totals + self._pool_facts[cards], totals])
        to_come: Floats = _judged(None, both, np.tile(progress, 2))[:, 1].reshape(2, -1).max(axis=0)
        return self._calibration.deck[-1] + self._spread * to_come.astype(np.float64)
