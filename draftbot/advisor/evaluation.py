"""The evaluator's verdict on decks, with the games that they play as its detail."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from draftbot.advisor.comparison import Comparison, build_rows, other_builds
from draftbot.advisor.report import Report
from draftbot.core.intervals import mean_interval, win_rate_interval
from draftbot.decks.assessment import Rows, assess
from draftbot.decks.deck import Deck
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.simulation import SimulationConfig
from draftbot.games.magic.description import Support
from draftbot.games.magic.pilot.playing import Trouble
from draftbot.models.evaluator.deck_scorer import win_chance

if TYPE_CHECKING:
    from draftbot.games.magic.pilot.simulator import Decks, Results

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
        for row in build_rows(evaluator, deck, others)
    ]
    support = Counter(
        playable.effects[card.name].support for card in deck.main if not card.is_basic_land
    )
    assessment = assess(evaluator, deck)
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


def with_games(
    playable: PlayableSet,
    comparison: Comparison,
    decks: Sequence[Deck],
    simulation: SimulationConfig,
) -> Comparison:
    opponents = _field(playable, comparison.field == "sealed")
    results = [opponents.play(deck, simulation) for deck in decks]
    rows = []
    for row, played in zip(comparison.decks, results, strict=True):
        played.warn_of_draws()
        games = _simulated(played, results[0])
        rows.append(
            row | games | {"interval": row["interval"], "win_rate_interval": games["interval"]}
        )
    return replace(comparison, decks=rows, games=simulation.games)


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
