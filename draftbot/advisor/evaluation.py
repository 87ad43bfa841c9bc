"""The evaluator's verdict on decks, with the games that they play as its detail."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from draftbot.advisor.assessment import Rows, assess, build_rows, compared, notices_of
from draftbot.advisor.report import Comparison, Report
from draftbot.drafting.build_options import can_build
from draftbot.drafting.deck import DECK_SIZE, Deck
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.simulation import SimulationConfig
from draftbot.errors import DraftbotError
from draftbot.games.magic.description import Support
from draftbot.games.magic.pilot.playing import Trouble
from draftbot.intervals import mean_interval, win_rate_interval
from draftbot.models.evaluator.judge import win_chance
from draftbot.models.evaluator.model import differences_from_first

if TYPE_CHECKING:
    from draftbot.games.magic.pilot.simulator import Decks, Results

YOUR_DECK = "your deck"
MOST_COMPARED = 12
_GAMES_FOR_OTHER_BUILDS = 2000
_FEW_EXACT = 0.6


@dataclass(frozen=True)
class _Opponents:
    playable: PlayableSet
    kind: str
    decks: "Decks"
    colors: list[str]

    @classmethod
    def of(cls, playable: PlayableSet, kind: str, decks: Sequence[Deck]) -> "_Opponents":
        laid_out = playable.laid_out([deck.in_order() for deck in decks])
        return cls(playable, kind, laid_out, [deck.colors.rstrip("wubrg") for deck in decks])

    def play(self, deck: Deck, simulation: SimulationConfig, most: int | None = None) -> "Results":
        """Every deck meets the same opponents in the same order, with the same shuffles."""
        theirs = self.decks[simulation.opponents(len(self.decks))[:most]]
        ours = self.playable.laid_out([deck.in_order()])
        return simulation.play(self.playable.simulator, ours, theirs)


@lru_cache(maxsize=8)
def _field(playable: PlayableSet, is_sealed: bool) -> _Opponents:
    if is_sealed:
        return _Opponents.of(playable, "sealed", playable.sealed_field)
    return _Opponents.of(playable, "draft", playable.field)


def _opponents(playable: PlayableSet, against: Deck | None, is_sealed: bool) -> _Opponents:
    return _Opponents.of(playable, "deck", [against]) if against else _field(playable, is_sealed)


def other_builds(playable: PlayableSet, deck: Deck, played: Sequence[str] = ()) -> dict[str, Deck]:
    """What a deck is compared with: other builds of its pool, and the deck that was `played`."""
    others, pool = dict(deck.alternatives), [*deck.main, *deck.spare]
    if not others and deck.spare and not deck.is_built and can_build(pool):
        built = playable.builder.build(pool)
        others = {"the builder's deck": built, **built.alternatives}
    yours = Deck(tuple(filter(None, map(playable.catalog.get, played))))
    if len(yours.main) == len(played) >= DECK_SIZE:
        others = {label: other for label, other in others.items() if other.cards != yours.cards}
        others[YOUR_DECK] = yours.from_pool(card for card in pool if not card.is_basic_land)
    return {label: other for label, other in others.items() if other.cards != deck.cards}


def first_game(
    playable: PlayableSet,
    deck: Deck,
    against: Deck | None,
    simulation: SimulationConfig,
    is_sealed: bool,
) -> list[str]:
    theirs = _opponents(playable, against, is_sealed).decks
    ours, first = playable.laid_out([deck.in_order()]), simulation.opponents(len(theirs))[:1]
    fixtures = simulation.fixtures(ours, theirs[first])
    return playable.simulator.transcript(fixtures, [simulation.pilot] * 2)


def evaluate(
    playable: PlayableSet,
    deck: Deck,
    simulation: SimulationConfig,
    against: Deck | None = None,
    played: Sequence[str] = (),
    sealed: bool | None = None,
) -> Report:
    evaluator, is_sealed = playable.evaluator, deck.is_sealed if sealed is None else sealed
    opponents = _opponents(playable, against, is_sealed)
    results = opponents.play(deck, simulation)
    results.warn_of_draws()
    scores, others = results.scores, other_builds(playable, deck, played)
    builds = [
        row
        | _simulated(
            opponents.play(others[row["build"]], simulation, _GAMES_FOR_OTHER_BUILDS), results
        )
        for row in build_rows(evaluator, deck, others, is_sealed)
    ]
    support = Counter(
        playable.effects[card.name].support for card in deck.main if not card.is_basic_land
    )
    assessment = assess(evaluator, deck, is_sealed)
    if support[Support.EXACT] < _FEW_EXACT * support.total():
        assessment.notices.append(
            f"Only {support[Support.EXACT]} of its {support.total()} cards are simulated in full, so "
            "the simulated games say little."
        )
    head_to_head = None
    if against:
        ours, theirs = evaluator.judged([deck.main, against.main])[0]
        head_to_head = float(win_chance(ours - theirs))
    return Report(
        **vars(assessment),
        **_record(scores),
        field=opponents.kind,
        opponents=len(opponents.decks),
        predicted_against=head_to_head,
        pilot=simulation.pilot,
        on_play_win_rate=float(scores[results.on_play].mean()),
        on_draw_win_rate=float(scores[~results.on_play].mean()) if simulation.games > 1 else None,
        mean_turns=float(results.turns.mean()),
        abandoned_games=results.abandoned,
        mana_trouble={
            kind.name.lower(): float((results.own["trouble"] & kind != 0).mean())
            for kind in Trouble
        },
        support={kind.value: support[kind] for kind in Support},
        card_rows=sorted(
            _card_rows(playable, deck.in_order(), results),
            key=lambda row: -(row["gih_win_rate"] or 0),
        ),
        matchup_rows=_matchups(
            opponents.colors, simulation.opponents(len(opponents.decks)), scores
        ),
        build_rows=builds,
    )


def compare(
    playable: PlayableSet,
    decks: Sequence[Deck],
    simulation: SimulationConfig | None,
    sealed: bool | None = None,
) -> Comparison:
    if not 2 <= len(decks) <= MOST_COMPARED:
        raise DraftbotError(f"give from 2 to {MOST_COMPARED} decks to compare, not {len(decks)}.")
    evaluator = playable.evaluator
    is_sealed = any(deck.is_sealed for deck in decks) if sealed is None else sealed
    logits, errors = evaluator.judged([deck.main for deck in decks], is_sealed)
    rows = compared(decks, logits, errors)
    results = (
        [_field(playable, is_sealed).play(deck, simulation) for deck in decks] if simulation else []
    )
    for at, row in enumerate(rows):
        games = _simulated(results[at], results[0]) if results else {}
        row["interval"] = row.pop("difference_interval")
        row["win_rate"], row["win_rate_interval"] = games.get("win_rate"), games.get("interval")
        row |= {
            key: games.get(key) for key in ("simulated_difference", "simulated_difference_interval")
        }
    order = np.argsort(-logits, kind="stable")
    _, *behind = differences_from_first(logits[order], errors[order])
    return Comparison(
        decks=rows,
        best=int(order[0]) if all(gap.verdict == "worse" for gap in behind) else None,
        leader=int(order[0]),
        games=simulation.games if simulation else 0,
        field="sealed" if is_sealed else "draft",
        evidence=evaluator.sources,
        notices=[
            f"Deck {number}: {notice}"
            for number, deck in enumerate(decks, 1)
            for notice in notices_of(evaluator, deck)
        ],
    )


def _record(scores: NDArray[np.float64]) -> dict[str, Any]:
    rate = float(scores.mean())
    return {
        "games": len(scores),
        "win_rate": rate,
        "interval": win_rate_interval(rate, len(scores)),
    }


def _simulated(theirs: "Results", ours: "Results") -> dict[str, Any]:
    gaps = theirs.scores - ours.scores[: len(theirs.scores)]
    gap = float(gaps.mean())
    return _record(theirs.scores) | {
        "simulated_difference": gap,
        "simulated_difference_interval": mean_interval(gap, float(gaps.std()), len(gaps)),
    }


def _card_rows(playable: PlayableSet, deck: Deck, results: "Results") -> Iterator[dict[str, Any]]:
    for name, copies in deck.cards.items():
        if playable.catalog.find(name).is_basic_land:
            continue
        places = sum(1 << at for at, card in enumerate(deck.main) if card.name == name)
        scores = results.scores[results.own["drawn"] & places != 0]
        record = (
            _record(scores) if len(scores) else {"games": 0, "win_rate": None, "interval": None}
        )
        compiled = playable.effects[name]
        yield {"card": name, "copies": copies, "gih_win_rate": record.pop("win_rate"), **record,
               "support": compiled.support, "ignored": list(compiled.ignored)}  # fmt: skip


def _matchups(
    colors: Sequence[str], opponents: NDArray[np.int64], scores: NDArray[np.float64]
) -> Rows:
    met = np.array([label if len(label) == 2 else "other" for label in colors])[opponents]
    rows = [{"colors": str(label), **_record(scores[met == label])} for label in np.unique(met)]
    return sorted(rows, key=lambda row: -row["games"])
