"""Judging a deck by playing it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from draftbot.advisor.report import Report, Rows
from draftbot.drafting.deck import DECK_SIZE, Deck
from draftbot.drafting.playable_set import PlayableSet
from draftbot.drafting.simulation import SimulationConfig
from draftbot.games.magic.description import Support
from draftbot.games.magic.pilot.playing import Trouble
from draftbot.games.magic.pilot.simulator import Results
from draftbot.intervals import mean_interval, win_rate_interval

YOUR_DECK = "your deck"
_GAMES_FOR_OTHER_BUILDS = 2000


def other_builds(playable: PlayableSet, deck: Deck, played: Sequence[str] = ()) -> dict[str, Deck]:
    """What a deck is compared with: other builds of its pool, and the deck that was `played`."""
    others = playable.builder.alternatives([*deck.main, *deck.spare], deck) if deck.spare else {}
    yours = Deck(tuple(filter(None, map(playable.catalog.get, played))))
    # Builds are compared shuffle for shuffle, which takes decks of one size.
    if len(yours.main) == len(played) == DECK_SIZE and yours.cards != deck.cards:
        others = {label: other for label, other in others.items() if other.cards != yours.cards}
        others[YOUR_DECK] = yours
    return others


def first_game(
    playable: PlayableSet, deck: Deck, against: Deck | None, simulation: SimulationConfig
) -> list[str]:
    field = [against] if against else playable.field
    decks = playable.laid_out([deck, field[simulation.opponents(len(field))[0]]])
    return playable.simulator.transcript(
        simulation.fixtures(decks[:1], decks[1:]), [simulation.pilot] * 2
    )


def evaluate(
    playable: PlayableSet,
    deck: Deck,
    simulation: SimulationConfig,
    against: Deck | None = None,
    played: Sequence[str] = (),
) -> Report:
    field = [against] if against else playable.field
    opponents = simulation.opponents(len(field))
    theirs, play = playable.laid_out(field)[opponents], partial(simulation.play, playable.simulator)
    results = play(playable.laid_out([deck]), theirs)
    results.warn_of_draws()
    scores, compared = results.scores, min(simulation.games, _GAMES_FOR_OTHER_BUILDS)
    builds = [
        _comparison(
            label,
            deck,
            other,
            play(playable.laid_out([other.aligned_with(deck)]), theirs[:compared]),
            results,
        )
        for label, other in other_builds(playable, deck, played).items()
    ]
    support = Counter(
        playable.effects[card.name].support for card in deck.main if not card.is_basic_land
    )
    return Report(
        deck=deck,
        **_record(scores),
        predicted_win_rate=playable.predicted_win_rate(deck),
        evidence=playable.evaluator.sources,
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
            _card_rows(playable, deck, results), key=lambda row: -(row["gih_win_rate"] or 0)
        ),
        matchup_rows=_matchups([deck.colors.rstrip("wubrg") for deck in field], opponents, scores),
        build_rows=sorted(builds, key=lambda row: -row["difference"]),
    )


def _record(scores: NDArray[np.float64]) -> dict[str, Any]:
    rate = float(scores.mean())
    return {
        "games": len(scores),
        "win_rate": rate,
        "interval": win_rate_interval(rate, len(scores)),
    }


def _comparison(
    label: str, deck: Deck, other: Deck, theirs: Results, ours: Results
) -> dict[str, Any]:
    gaps = theirs.scores - ours.scores[: len(theirs.scores)]
    return {
        "build": label,
        **_record(theirs.scores),
        "difference": float(gaps.mean()),
        "difference_interval": mean_interval(float(gaps.mean()), float(gaps.std()), len(gaps)),
        "added": dict(Counter(other.cards) - Counter(deck.cards)),
        "removed": dict(Counter(deck.cards) - Counter(other.cards)),
    }


def _card_rows(playable: PlayableSet, deck: Deck, results: Results) -> Iterator[dict[str, Any]]:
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
