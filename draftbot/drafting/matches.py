"""Playing decks against a set's field, or against one other deck."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.core.intervals import mean_interval, win_rate_interval
from draftbot.decks.deck import Deck, check_size
from draftbot.drafting.field import field_of
from draftbot.drafting.limit import Limit
from draftbot.drafting.results import CardResult, Games, Matchup, Paired, Played
from draftbot.drafting.simulation import SimulationConfig, effects_of, laid_out, simulator_of
from draftbot.games.magic.description import Support
from draftbot.games.magic.pilot.playing import Trouble
from draftbot.games.magic.pilot.simulator import Decks, Results, Simulator
from draftbot.games.magic.replay import Replay
from draftbot.models.context import SetContext, once_per_set

_GAMES_FOR_OTHER_BUILDS = 2000


@dataclass(frozen=True)
class Opponents:
    context: SetContext
    kind: str
    decks: Decks
    colors: list[str]
    simulator: Simulator

    @classmethod
    def of(cls, context: SetContext, kind: str, decks: Sequence[Deck]) -> "Opponents":
        colors = [deck.colors.rstrip("wubrg") for deck in decks]
        return cls(context, kind, _in_order(context, decks), colors, simulator_of(context))

    def expecting(self, decks: Sequence[Deck]) -> "Opponents":
        ours = _in_order(self.context, decks)
        return replace(self, simulator=self.simulator.prepared_for(ours))

    def play(self, deck: Deck, simulation: SimulationConfig, most: int | None = None) -> Results:
        """Every deck meets the same opponents in the same order, with the same shuffles."""
        theirs = self.decks[simulation.opponents(len(self.decks))[:most]]
        return simulation.play(self.simulator, _in_order(self.context, [deck]), theirs)

    def first_game(self, deck: Deck, simulation: SimulationConfig) -> Replay:
        first = simulation.opponents(len(self.decks))[:1]
        fixtures = simulation.fixtures(_in_order(self.context, [deck]), self.decks[first])
        steps = self.simulator.transcript(fixtures, [simulation.pilot] * 2)
        dealt, places = {*np.ravel(fixtures["seats"]["deck"])}, self.simulator.index
        cards = tuple(card for card in self.context.deck_cards if places[card.name] in dealt)
        title = f"A simulated game: {deck.colors or 'colourless'} against "
        return Replay(title + (self.colors[first[0]] or "colourless"), steps, cards)


def _in_order(context: SetContext, decks: Sequence[Deck]) -> Decks:
    return laid_out(context, [check_size(deck).in_order() for deck in decks])


@once_per_set
def field_opponents(context: SetContext, is_sealed: bool) -> Opponents:
    return Opponents.of(context, "sealed" if is_sealed else "draft", field_of(context, is_sealed))


def play_each(
    context: SetContext, decks: Sequence[Deck], limit: Limit, is_sealed: bool
) -> list[Paired]:
    simulation = SimulationConfig.within(limit)
    field = field_opponents(context, is_sealed).expecting(decks)
    results = [field.play(deck, simulation) for deck in decks]
    for played in results:
        played.warn_of_draws()
    return [_paired(played, results[0]) for played in results]


def play(
    context: SetContext,
    deck: Deck,
    others: Sequence[Deck],
    limit: Limit,
    against: Deck | bool,
    with_log: bool = False,
) -> Played:
    """`against` is one deck, or else whether the field is of sealed decks."""
    check_size(deck)
    simulation = SimulationConfig.within(limit)
    if isinstance(against, Deck):
        opponents = Opponents.of(context, "deck", [against])
    else:
        opponents = field_opponents(context, against)
    opponents = opponents.expecting([deck, *others])
    results, effects = opponents.play(deck, simulation), effects_of(context)
    results.warn_of_draws()
    scores, trouble = results.scores, results.own["trouble"]
    support = Counter(effects[card.name].support for card in deck.main if not card.is_basic_land)
    cards = _card_results(context, deck.in_order(), results)
    games = Games(
        *_record(scores),
        field=opponents.kind,
        opponents=len(opponents.decks),
        pilot=simulation.pilot,
        on_play_win_rate=float(scores[results.on_play].mean()),
        on_draw_win_rate=float(scores[~results.on_play].mean()) if simulation.games > 1 else None,
        mean_turns=float(results.turns.mean()),
        abandoned_games=results.abandoned,
        mana_trouble={kind.name.lower(): float((trouble & kind != 0).mean()) for kind in Trouble},
        support={kind.value: support[kind] for kind in Support},
        card_rows=sorted(cards, key=lambda row: -(row.gih_win_rate or 0)),
        matchup_rows=_matchups(
            opponents.colors, simulation.opponents(len(opponents.decks)), scores
        ),
        replay=opponents.first_game(deck, simulation) if with_log else None,
    )
    rivals = (opponents.play(other, simulation, _GAMES_FOR_OTHER_BUILDS) for other in others)
    return Played(games, [_paired(played, results) for played in rivals])


def _record(scores: Doubles) -> tuple[int, float, tuple[float, float]]:
    rate = float(scores.mean())
    return len(scores), rate, win_rate_interval(rate, len(scores))


def _paired(theirs: Results, ours: Results) -> Paired:
    gaps = theirs.scores - ours.scores[: len(theirs.scores)]
    gap = float(gaps.mean())
    return Paired(*_record(theirs.scores), gap, mean_interval(gap, float(gaps.std()), len(gaps)))


def _card_results(context: SetContext, deck: Deck, results: Results) -> Iterator[CardResult]:
    for card, copies in Counter(deck.main).items():
        if not card.is_basic_land:
            places = sum(1 << at for at, other in enumerate(deck.main) if other == card)
            scores = results.scores[results.own["drawn"] & places != 0]
            games, rate, interval = _record(scores) if len(scores) else (0, None, None)
            effect = effects_of(context)[card.name]
            support, ignored = str(effect.support), list(effect.ignored)
            yield CardResult(card.name, copies, rate, games, interval, support, ignored)


def _matchups(colors: Sequence[str], opponents: Indices, scores: Doubles) -> list[Matchup]:
    met = np.array([label if len(label) == 2 else "other" for label in colors])[opponents]
    rows = [Matchup(str(label), *_record(scores[met == label])) for label in np.unique(met)]
    return sorted(rows, key=lambda row: -row.games)
