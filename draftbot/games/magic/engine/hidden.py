"""What a seat can see, and dealing afresh what it cannot."""

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.engine_kit.records import dtype_of
from draftbot.engine_kit.simd import copy_into, copy_start
from draftbot.games.magic.engine.basics import add, contains
from draftbot.games.magic.engine.zones import become
from draftbot.games.magic.state import Game, GameObject, Group
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Kind, Status, Zone

_OBJECTS_START = dict(dtype_of(Game).fields or {})["objects"][1]
_OBJECT_SIZE = dtype_of(GameObject).itemsize


@rule
def copy_game(target: Game, source: Game) -> None:
    """Only what is in use, which is a third of the record."""
    copy_start(target, source, _OBJECTS_START + _OBJECT_SIZE * source.object_count)
    for at in range(source.stack_size):
        copy_into(target.stack[at], source.stack[at])
    for at in range(source.trigger_count):
        copy_into(target.triggers[at], source.triggers[at])
    for at in range(source.modifier_count):
        copy_into(target.modifiers[at], source.modifiers[at])


@rule
def is_hidden_from(game: Game, index: int, seat: int) -> bool:
    """A seat knows both deck lists, but forgets cards that it saw in a hand or library earlier."""
    obj = game.objects[index]
    may_be_offered = obj.zone == Zone.LIBRARY and game.kinds_in_play >> Kind.PERMISSION & 1 != 0
    if game.decider == seat and (game.decision == Decision.CHOOSE or may_be_offered):
        for action in range(game.option_count):
            if game.options[action].object_id == index:
                return False
    if obj.zone == Zone.LIBRARY:
        is_looking = game.stack_size > 0 and game.stack[game.stack_size - 1].controller == seat
        return not (is_looking and contains(game.looked_at, index))
    is_concealed = obj.zone == Zone.HAND or obj.status & Status.FACE_DOWN != 0
    return is_concealed and obj.controller != seat


@rule
def _deal_again(game: Game, table: Table, hidden: Group) -> None:
    # Sorting first makes the result depend on which cards are hidden, but not on where they were.
    cards = game.candidates.members
    for at in range(hidden.length):
        card, place = game.objects[hidden.members[at]].printed + 0, at
        while place and cards[place - 1] > card:
            cards[place] = cards[place - 1]
            place -= 1
        cards[place] = card
    for at in range(hidden.length - 1, -1, -1):
        obj, drawn = game.objects[hidden.members[at]], roll(game.dice, at + 1)
        obj.printed, cards[drawn] = cards[drawn], cards[at]
        if not obj.status & Status.FACE_DOWN:
            become(game, table, obj, obj.printed)
            obj.power = table.cards[obj.card].power
            obj.toughness = table.cards[obj.card].toughness


@rule
def resample(game: Game, table: Table, seat: int, seed: int) -> None:
    """The opponent's pending options come from its hand, so only resample at one's own decision."""
    reseed(game.dice, seed, 2)
    hidden = game.counted
    for owner in range(2):
        reseed(game.players[owner].dice, seed, owner)
        hidden.length = 0
        for index in range(2, game.first_token):
            if game.objects[index].owner == owner and is_hidden_from(game, index, seat):
                add(hidden, index)
        _deal_again(game, table, hidden)
