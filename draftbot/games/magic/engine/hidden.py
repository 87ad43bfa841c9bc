"""What a seat can see, and dealing afresh what it cannot."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.games.magic.engine.basics import add, contains
from draftbot.games.magic.engine.zones import become
from draftbot.games.magic.state import Game, Group
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Status, Zone


@rule
def is_hidden_from(game: Game, index: int, seat: int) -> bool:
    """A seat knows both deck lists, but forgets cards that it saw in a hand or library earlier."""
    thing = game.things[index]
    if game.decider == seat and game.decision == Decision.CHOOSE:
        for action in range(game.option_count):
            if game.options[action].thing == index:
                return False
    if thing.zone == Zone.LIBRARY:
        is_looking = game.stack_size > 0 and game.stack[game.stack_size - 1].controller == seat
        return not (is_looking and contains(game.pool, index))
    is_concealed = thing.zone == Zone.HAND or thing.status & Status.FACE_DOWN != 0
    return is_concealed and thing.controller != seat


@rule
def _deal_again(game: Game, table: Table, hidden: Group) -> None:
    # Sorting first makes the result depend on which cards are hidden, but not on where they were.
    cards = game.candidates.members
    for at in range(hidden.length):
        card, place = game.things[hidden.members[at]].printed + 0, at
        while place and cards[place - 1] > card:
            cards[place] = cards[place - 1]
            place -= 1
        cards[place] = card
    for at in range(hidden.length - 1, -1, -1):
        thing, drawn = game.things[hidden.members[at]], roll(game.dice, at + 1)
        thing.printed, cards[drawn] = cards[drawn], cards[at]
        if not thing.status & Status.FACE_DOWN:
            become(game, table, thing, thing.printed)
            thing.power = table.cards[thing.card].power
            thing.toughness = table.cards[thing.card].toughness


@rule
def resample(game: Game, table: Table, seat: int, seed: int) -> None:
    """The opponent's pending options come from its hand, so only resample at one's own decision."""
    reseed(game.dice, seed, 2)
    hidden = game.counted
    for owner in range(2):
        reseed(game.players[owner].dice, seed, owner)
        hidden.length = 0
        for index in range(2, game.first_token):
            if game.things[index].owner == owner and is_hidden_from(game, index, seat):
                add(hidden, index)
        _deal_again(game, table, hidden)
