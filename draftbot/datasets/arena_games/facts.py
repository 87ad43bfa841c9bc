"""What lists and totals need of a game, so that they do not have to go through its steps."""

from collections import Counter
from dataclasses import dataclass, field, replace

from draftbot.datasets.arena_games.game import Cards, LoggedGame, Step
from draftbot.datasets.arena_games.states import Zone


@dataclass(frozen=True)
class GameFacts:
    game: LoggedGame
    """Without its steps."""
    steps: int
    opponent_cards: Cards
    opponent_colors: str
    drawn: Cards
    """The player's cards that reached their hand, with the opening one. Each copy counts once."""
    cast: Cards
    """Of those, the ones that were cast, or played if they are lands."""
    left: Cards
    """And the ones that never were, and were in hand at the end."""
    set_code: str = ""
    names: dict[int, str] = field(default_factory=dict)
    """Of the cards that were known when it was read."""


def facts_of(game: LoggedGame) -> GameFacts:
    drawn = {
        it.first_id: it.printed
        for step in game.steps
        if step.after.turn.number and _changes_hand(game.seat, step)
        for it in step.after.objects_in(Zone.HAND, game.seat)
        if it.is_of_deck and it.owner == game.seat
    }
    used = {move.first_id for move in game.moves() if move.why in ("CastSpell", "PlayLand")}
    held = {it.first_id for it in game.state.objects_in(Zone.HAND, game.seat)} - used
    # A card that was shuffled away and drawn again has two first ids.
    deck = Counter(game.deck or drawn.values())
    had, cast, left = (
        tuple((Counter(card for id, card in drawn.items() if id in ids) & deck).elements())
        for ids in (drawn, used, held)
    )
    summary, theirs = replace(game, steps=[]), game.opponent_cards()
    return GameFacts(summary, len(game.steps), theirs, game.opponent_colors(), had, cast, left)


def _changes_hand(seat: int, step: Step) -> bool:
    before, after = step.before, step.after
    return not before.turn.number or before.ids_in(Zone.HAND, seat) != after.ids_in(Zone.HAND, seat)
