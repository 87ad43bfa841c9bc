"""The public API for one set: ranking a pack, building a deck and evaluating it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from draftbot.advisor.reasons import Explainer
from draftbot.advisor.recommendation import recommend
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.lists import Cards, Entry, entries_of, resolve
from draftbot.cards.statistics import CardStatistics, statistics_for
from draftbot.cards.store import CatalogStore
from draftbot.core.arrays import Floats
from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import set_code
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.picks.basis import Basis, basis_of
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.inputs import add_history, situations_of
from draftbot.models.picks.model import PickModel, SetScorer

if TYPE_CHECKING:
    from draftbot.advisor.comparison import Comparison
    from draftbot.advisor.report import Report
    from draftbot.decks.assessment import Assessment
    from draftbot.decks.deck import Deck
    from draftbot.drafting.playable_set import PlayableSet
    from draftbot.models.forecast.stored import Forecast

PathName = str | PathLike[str]
_UNKNOWN = CardStatistics()


@dataclass(frozen=True)
class Pick:
    """One card of a pack, as ranked. A figure that is not known is None."""

    card: str
    probability: float
    """That a person takes it."""
    strength: float
    """Log odds of being taken as a first pick, against the set's median card."""
    fit: float
    """What this pool and draft add to those odds, against the pack's other cards."""
    maindeck_probability: float | None
    """That it makes the deck if taken."""
    predicted_win_rate: float
    """Of the deck that this draft ends in, if it is taken."""
    gih_win_rate: float | None
    gih_games: int
    average_last_seen: float | None
    times_seen: int
    colors: str
    mana_cost: str
    rarity: str
    copies: int
    comes_back: float | None = None
    """This and the next three come from looking ahead. That it is still there when the pack returns."""
    interval: tuple[float, float] | None = None
    """95%, of `predicted_win_rate`. Only plausible cards are tried."""
    lead_margin: float | None = None
    """95%, of that rate's distance from the likeliest pick's, which is known far better."""
    imagined_drafts: int = 0
    reasons: tuple[str, ...] = ()
    """Why it ranks where it does, the weightiest first."""
    average_pick: float | None = None


def catalog_of(code: str, card_files: Sequence[Path], model: Path | None = None) -> Catalog:
    code, store = set_code(code), CatalogStore([model] if model else [])
    if not card_files:
        return store.catalog(code)
    from draftbot.cards.sources import read_cards

    return (store.get(code) or Catalog(code, ())).overlaid_with(read_cards(card_files, code))


class Advisor:
    """Draft advice for one set. Make one with `Advisor.for_set`."""

    def __init__(self, catalog: Catalog, model: PickModel, card_files: Sequence[Path] = ()) -> None:
        self._card_files = card_files
        self._catalog = catalog
        self._model = model
        self._statistics = statistics_for(catalog.code)
        self._scorer = SetScorer(model, catalog, evidence_for(catalog))
        self._index = {card.name: at for at, card in enumerate(catalog)}

    @classmethod
    def for_set(
        cls,
        code: str,
        *,
        model: PathName | None = None,
        cards: PathName | Iterable[PathName] = (),
    ) -> "Advisor":
        """Uses `model`, else the one installed for the set, the bundled one, or the generalist.

        `cards` are card files that add to the set's table or stand in for it.
        Raises UnknownSetError or FormatError.
        """
        code = set_code(code)
        chosen = PickModel(Path(model)) if model is not None else PickModel.for_set(code)
        files = [Path(name) for name in ([cards] if isinstance(cards, str | PathLike) else cards)]
        return cls(catalog_of(code, files, chosen.folder), chosen, files)

    @property
    def set_code(self) -> str:
        return self._catalog.code

    @property
    def model_name(self) -> str:
        """`bundled SOS`, `installed SOS`, `generalist`, or the folder that was given."""
        return self._model.name

    @property
    def trained_on_set(self) -> bool:
        """False when the model has seen no picks of this set."""
        trained_on = self._model.manifest.training.get("drafts", ())
        return self._scorer.knows_set or self.set_code in trained_on

    @cached_property
    def basis(self) -> Basis:
        """What the advice rests on, and how to get more."""
        return basis_of(self._model.manifest, self._catalog, self._scorer.evidence)

    @property
    def hints(self) -> list[str]:
        """What it goes by besides the cards, such as `win rates`, `grades` and `self-play`."""
        return self._scorer.hints_used

    @property
    def catalog(self) -> Catalog:
        return self._catalog

    def pick(
        self,
        pack: Cards,
        pool: Cards = (),
        seen: Iterable[Cards] = (),
        *,
        think: float = 0,
        seed: int = 0,
    ) -> list[Pick]:
        """The pack's distinct cards: the one to take, and then the rest by `probability`.

        `seen` are the packs of the picks just before this one, oldest first. With them, list the
        pool in the order it was taken if that is known, which sharpens the advice. With `think`, it
        looks ahead for up to that many seconds.
        Raises UnknownCardError, AmbiguousCardError or FormatError.
        """
        packs = [self._cards(earlier, f"seen pack {at}") for at, earlier in enumerate(seen, 1)]
        lists = self._cards(pack, "pack"), self._cards(pool, "pool"), packs
        return recommend(self, lists, think, seed)

    def rank(
        self, pack: Sequence[Card], pool: Sequence[Card], seen: Sequence[Sequence[Card]] = ()
    ) -> list[Pick]:
        if not pack:
            raise DraftbotError("the pack is empty. Name at least one card.")
        if len(seen) > len(pool):
            raise DraftbotError(
                f"{len(seen)} packs were seen earlier but the pool has {len(pool)} cards. "
                "Give the whole pool, and leave the current pack out of those seen."
            )
        offered, pack_size = self._vectors([pack]), self._catalog.pack_size
        held = self._vectors([pool])
        situation = situations_of(offered, held, pack_size)
        if seen:
            made = np.arange(len(pool) - len(seen), len(pool) + 1)
            recent = [self._index[card.name] for card in [*pool[-len(seen) :], pack[0]]]
            packs = self._vectors([*seen, pack])
            in_order = packs[np.arange(len(packs)), recent].all()
            add_history(situation, made, packs, np.array(recent) if in_order else None, pack_size)
        scores = self._scorer.score(situation)
        places = np.flatnonzero(offered[0])
        fit = scores.logits[0, places] - self._scorer.first_pick_logits[places]
        chances = scores.probabilities[0, places].astype(np.float64)
        knows_maindeck = self._model.manifest.training.get("learned_maindeck")
        rates = win_chance(self.evaluator.logits_after(held, 0 * places, places))
        if len(pool) + 1 >= self.evaluator.picks:
            from draftbot.decks.assessment import final_win_rates

            rates = final_win_rates(self.playable, pool, places, rates)
        columns = (
            places,
            chances / chances.sum(),
            self._scorer.first_pick_logits[places].astype(np.float64).round(3),
            (fit - fit.mean()).astype(np.float64).round(3),
            scores.maindeck[0, places].astype(np.float64).round(4),
            rates.round(4),
        )
        reasons = iter(self._explainer.reasons(places, scores.outputs, held[0]))
        picks = []
        for at, chance, strength, edge, maindeck, rate in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            card = self._catalog.cards[at]
            real = self._statistics.get(card.name, _UNKNOWN)
            picks.append(
                Pick(
                    card=card.name,
                    probability=chance,
                    strength=strength,
                    fit=edge,
                    maindeck_probability=maindeck if knows_maindeck else None,
                    predicted_win_rate=rate,
                    gih_win_rate=real.gih_win_rate,
                    gih_games=real.gih_games,
                    average_last_seen=real.average_last_seen,
                    times_seen=real.times_seen,
                    colors=card.colors,
                    mana_cost=card.mana_cost,
                    rarity=card.rarity,
                    copies=int(offered[0, at]),
                    reasons=next(reasons),
                    average_pick=real.average_pick,
                )
            )
        return sorted(picks, key=lambda pick: -pick.probability)

    def build(
        self,
        pool: Cards,
        *,
        colors: str | None = None,
        lands: int | None = None,
        pin: Cards = (),
        ban: Cards = (),
        optimize: bool = False,
    ) -> "Deck":
        """The best 40 cards among the builds that a person might make of a draft or sealed pool.

        With `optimize`, cards are then swapped for as long as the expected win rate rises.
        """
        from draftbot.advisor.deck_requests import BuildRequest, CardList, build_list

        request = BuildRequest(
            colors, lands, entries_of(pin, "pin"), entries_of(ban, "ban"), optimize
        )
        return build_list(self, CardList(entries_of(pool, "pool")), request).deck

    def assess(self, deck: "Deck | Cards") -> "Assessment":
        """A deck's expected real win rate, its mana and its best swaps, without playing a game."""
        from draftbot.advisor.deck_requests import given_deck
        from draftbot.decks.assessment import assess

        return assess(self.evaluator, given_deck(self, deck))

    def forecast(
        self, *, games: int | None = None, seed: int = 0, workers: int | None = None
    ) -> "Forecast":
        """The set's expected real win rates: the stored ones, or else from this many new games."""
        from draftbot.learning.workers import Workers
        from draftbot.sets.forecasting import forecast

        return forecast(self._catalog, games, seed, Workers(workers), keep=not self._card_files)

    def evaluate(
        self,
        deck: "Deck | Cards",
        *,
        games: int = 5000,
        seed: int = 0,
        against: "Deck | Cards | None" = None,
        pilot: str = "heuristic",
        smooth_hands: bool = False,
        workers: int | None = None,
        sealed: bool | None = None,
    ) -> "Report":
        """Assess a deck, unchanged, and play it against the set's field or against one other deck.

        A deck that `build` made is also compared with other builds of its pool. The field is of
        sealed decks if `sealed`, which by default follows from the size of the pool.
        """
        from draftbot.advisor import evaluation
        from draftbot.advisor.deck_requests import given_deck
        from draftbot.drafting.simulation import SimulationConfig
        from draftbot.learning.workers import Workers

        simulation = SimulationConfig(games, seed, pilot, smooth_hands, Workers(workers))
        ours, rival = given_deck(self, deck), None if against is None else given_deck(self, against)
        return evaluation.evaluate(self.playable, ours, simulation, rival, sealed=sealed)

    def compare(
        self,
        decks: "Iterable[Deck | Cards]",
        *,
        games: int = 5000,
        seed: int = 0,
        pilot: str = "heuristic",
        smooth_hands: bool = False,
        workers: int | None = None,
        sealed: bool | None = None,
    ) -> "Comparison":
        """Which of two or more decks is best. The verdict is the same with `games=0`."""
        from draftbot.advisor.deck_requests import compare_decks, given_deck
        from draftbot.drafting.simulation import SimulationConfig
        from draftbot.learning.workers import Workers

        simulation = (
            SimulationConfig(games, seed, pilot, smooth_hands, Workers(workers)) if games else None
        )
        given = [given_deck(self, deck) for deck in decks]
        return compare_decks(self, given, simulation, sealed)

    @cached_property
    def playable(self) -> "PlayableSet":
        from draftbot.drafting.playable_set import PlayableSet

        playable = PlayableSet(self._scorer, self._card_files)
        playable.evaluator = self.evaluator
        return playable

    def pool_of(self, entries: Iterable[Entry]) -> list[Card]:
        """Unlike a pack, a pool or deck may hold basic lands that the set's table lacks."""
        return resolve(entries, self.playable.catalog)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator.for_scorer(self._scorer, self._statistics)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self._scorer)

    def _cards(self, cards: Cards, place: str) -> list[Card]:
        return resolve(entries_of(cards, place), self._catalog)

    def _vectors(self, lists: Sequence[Sequence[Card]]) -> Floats:
        counts = np.zeros((len(lists), len(self._catalog)), np.float32)
        for row, cards in zip(counts, lists, strict=True):
            np.add.at(row, [self._index[card.name] for card in cards], 1)
        return counts
