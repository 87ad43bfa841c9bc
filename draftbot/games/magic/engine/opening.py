"""Setting a game up, and the London mulligan."""

from draftbot.cards.smoothing import SHUFFLES, STEEPNESS
from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import reseed, roll
from draftbot.games.magic.engine.basics import add, ask, offer, offer_group
from draftbot.games.magic.engine.events import record
from draftbot.games.magic.engine.zones import create, enter, move, shuffle
from draftbot.games.magic.state import HAND_SIZE, NOTHING, Game, Group
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    LISTED_ZONES,
    STARTING_LIFE,
    Decision,
    Ending,
    Event,
    RareBit,
    Step,
    Trait,
    Zone,
)

_SMOOTHING_ROLL = 1_000_000


@rule
def clear(game: Game, table: Table, seed: int, smooth_hands: bool) -> None:
    """Two players with empty libraries."""
    reseed(game.dice, seed, 2)
    game.listening = game.listening_in_graveyard = game.work = game.log_size = game.turn_start = 0
    game.turn = game.active = game.step_is_set_up = game.passes = game.next_serial = 0
    game.stack_size = game.trigger_count = game.modifier_count = game.option_count = 0
    game.stale = game.kinds_in_play = game.has_held = game.has_left = game.it.length = (
        game.looked_at.length
    ) = 0
    game.has_volatile, game.full_control, game.arrival_count = False, 0, 0
    game.step, game.decision = Step.MULLIGAN, Decision.NONE
    game.ending, game.winner, game.smooth_hands = Ending.NOT_YET, NOTHING, smooth_hands
    game.first_token = game.object_count = 2
    game.has_offer, game.offered = False, NOTHING
    for seat in range(2):
        player = game.players[seat]
        reseed(player.dice, seed, seat)
        player.life = STARTING_LIFE
        player.spells_cast = player.spells_last_turn = player.spells_before = 0
        player.lands_played = player.mulligans = player.has_kept = player.to_bottom = 0
        player.has_lost = player.floating = player.floating_uses = player.play_zones = 0
        for zone in LISTED_ZONES:
            player.zones[zone].length = 0
        create(game, table, seat, 0, seat, 0)
        game.objects[seat].zone = Zone.PLAYERS
        add(player.zones[Zone.PLAYERS], seat)


@rule
def add_to_library(game: Game, table: Table, seat: int, card: int) -> None:
    index = game.object_count
    game.first_token = game.object_count = index + 1
    create(game, table, index, card, seat, 0)
    game.objects[index].zone, game.objects[index].stamp = Zone.LIBRARY, 0
    add(game.players[seat].zones[Zone.LIBRARY], index)


@rule
def _lands_among(game: Game, library: Group, start: int, end: int) -> int:
    lands = 0
    for at in range(start, end):
        lands += game.objects[library.members[at]].traits & Trait.LAND != 0
    return lands


@rule
def _shuffle_smoothly(game: Game, seat: int) -> None:
    """See `cards.smoothing`."""
    player, chosen = game.players[seat], game.subjects
    library = player.zones[Zone.LIBRARY]
    size, total = library.length, 0.0
    average = _lands_among(game, library, 0, size) * HAND_SIZE / size
    for _ in range(SHUFFLES):
        shuffle(game, seat)
        weight = STEEPNESS ** -(
            (_lands_among(game, library, size - HAND_SIZE, size) - average) ** 2
        )
        total += weight
        if roll(player.dice, _SMOOTHING_ROLL) < _SMOOTHING_ROLL * weight / total:
            for at in range(size):
                chosen.members[at] = library.members[at]
    for at in range(size):
        library.members[at] = chosen.members[at]


@rule
def _take_top(game: Game, table: Table, seat: int, count: int) -> None:
    library = game.players[seat].zones[Zone.LIBRARY]
    for _ in range(min(count, library.length)):
        move(game, table, library.members[library.length - 1], Zone.HAND)


@rule
def deal_hand(game: Game, table: Table, seat: int) -> None:
    player = game.players[seat]
    if game.smooth_hands and not player.mulligans and player.zones[Zone.LIBRARY].length > HAND_SIZE:
        _shuffle_smoothly(game, seat)
    else:
        shuffle(game, seat)
    _take_top(game, table, seat, HAND_SIZE)


@rule
def keep_top(game: Game, table: Table, seat: int, count: int, mulligans: int) -> None:
    """With no shuffle and no choice. Any of them that are too many have yet to go to the bottom."""
    player = game.players[seat]
    _take_top(game, table, seat, count)
    player.has_kept, player.mulligans = True, mulligans
    player.to_bottom = count + mulligans - HAND_SIZE


@rule
def ask_about_hands(game: Game) -> bool:
    """Returns whether a decision is due. For a mulligan, the first option keeps."""
    for seat in range(2):
        player = game.players[seat]
        if not player.has_kept:
            ask(game, Decision.MULLIGAN, seat)
            offer(game, NOTHING, 0, 0)
            if player.mulligans < HAND_SIZE - 1:
                offer(game, seat, 0, 0)
            return True
        if player.to_bottom and player.zones[Zone.HAND].length:
            ask(game, Decision.BOTTOM, seat)
            offer_group(game, player.zones[Zone.HAND])
            return True
    return False


@rule
def start_in_play(game: Game, table: Table) -> None:
    for seat in range(2):
        hand = game.players[seat].zones[Zone.HAND]
        for at in range(hand.length - 1, -1, -1):
            if game.objects[hand.members[at]].rare_traits & RareBit.STARTS_IN_PLAY:
                enter(game, table, hand.members[at], seat, 0)


@rule
def put_back(game: Game, table: Table, index: int) -> None:
    move(game, table, index, Zone.BOTTOM)
    game.objects[index].was_drawn = False


@rule
def answer_mulligan(game: Game, table: Table, keeps: bool) -> None:
    player = game.players[game.decider]
    if keeps:
        player.has_kept, player.to_bottom = True, player.mulligans
        return
    player.mulligans += 1
    record(game, Event.MULLIGANS, game.decider, player.mulligans)
    while player.zones[Zone.HAND].length:
        put_back(game, table, player.zones[Zone.HAND].members[0])
    deal_hand(game, table, game.decider)
