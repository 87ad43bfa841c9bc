"""The two empires in step, and the piles between them."""

from draftbot.engine_kit.interface import OVER
from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.randomness import Dice, reseed, roll
from draftbot.games.rftg.rules.empire import add_to_tableau, count_of, draw, ends_game, standing
from draftbot.games.rftg.rules.options import list_options
from draftbot.games.rftg.rules.phases import begin, phase_of, rares_produced, take
from draftbot.games.rftg.rules.state import NOBODY, Empire, Galaxy, Hidden, Pile, Table
from draftbot.games.rftg.rules.vocabulary import (
    DESIGNS,
    PASS,
    UNSEEN,
    Action,
    Decision,
    Step,
)

_FIRST_DRAW = 6


@rule
def push(pile: Pile, card: int) -> None:
    pile.cards[pile.count] = card
    pile.count += 1


@rule
def _pop(pile: Pile) -> int:
    pile.count -= 1
    return pile.cards[pile.count]


@rule
def shuffle(pile: Pile, dice: Dice) -> None:
    for at in range(1, pile.count):
        other = roll(dice, at + 1)
        pile.cards[at], pile.cards[other] = pile.cards[other], pile.cards[at]


@rule
def _discard(game: Galaxy, card: int, seen_by: int) -> None:
    game.discarded_by[game.discards.count] = seen_by
    push(game.discards, card)


@rule
def _refill(game: Galaxy) -> None:
    if not game.deck.count:
        while game.discards.count:
            push(game.deck, _pop(game.discards))
        shuffle(game.deck, game.dice)


@rule
def _top_card(game: Galaxy) -> int:
    """Two players cannot hold all 114 cards, so there always is one."""
    _refill(game)
    card = _pop(game.deck)
    _refill(game)
    return card


@rule
def _move_cards(game: Galaxy, table: Table, seat: int) -> None:
    """Discards what the empire has spent, and deals what it has drawn."""
    empire = game.empires[seat]
    for at in range(empire.spent_count):
        _discard(game, empire.spent[at], seat)
    empire.spent_count = 0
    goods = count_of(game.empires[0].goods) + count_of(game.empires[1].goods)
    while game.goods.count > goods:
        _discard(game, _pop(game.goods), NOBODY)
    while game.goods.count < goods:
        push(game.goods, _top_card(game))
    for at in range(empire.hand_size):
        if empire.hand[at] == UNSEEN:
            empire.hand[at] = _top_card(game)
    if empire.guess:
        card = _top_card(game)
        if table.cards[card].cost == empire.guess:
            draw(empire, 1)
            empire.hand[empire.hand_size - 1] = card
        else:
            _discard(game, card, seat)
        empire.guess = 0


@rule
def set_up(game: Galaxy, table: Table, seed: int) -> None:
    """Seat 0 gets the start world that goes first."""
    reseed(game.dice, seed, 0)
    worlds = 0
    for card in range(DESIGNS):
        worlds += table.cards[card].is_start
    seat = 0
    for card in range(DESIGNS):
        if table.cards[card].is_start:
            worlds -= 1
            if roll(game.dice, worlds + 1) < 2 - seat:
                add_to_tableau(game.empires[seat], table, card)
                seat += 1
                continue
        for _ in range(table.cards[card].copies):
            push(game.deck, card)
    shuffle(game.deck, game.dice)
    for seat in range(2):
        empire = game.empires[seat]
        empire.action, empire.chosen, empire.step = Action.NONE, PASS, Step.LIMIT
        draw(empire, _FIRST_DRAW)
        _move_cards(game, table, seat)


@rule
def run_to_decision(game: Galaxy, table: Table) -> None:
    """A decision with one option is taken unasked."""
    first, second = game.empires[0], game.empires[1]
    while True:
        game.standings[0], game.standings[1] = standing(first), standing(second)
        seat = 0 if first.step <= second.step else 1
        empire, rival = game.empires[seat], game.empires[1 - seat]
        if empire.step == Step.END:
            largest = max(first.placed, second.placed)
            if ends_game(largest, first.chips + second.chips, game.round_number):
                game.mover, game.options.count = OVER, 0
                return
            game.round_number += 1
            first.step = second.step = Step.CHOOSE
        elif empire.decision == Decision.NONE:
            if first.step == Step.REVEAL and second.step == Step.REVEAL:
                first.phases = second.phases = phase_of(first.chosen) | phase_of(second.chosen)
            empire.rival_rares = rares_produced(rival)
            begin(empire, table)
        else:
            list_options(empire, table, game.options)
            if game.options.count > 1:
                game.mover = seat
                return
            take(empire, table, game.options.items[0])
        _move_cards(game, table, seat)


@rule
def advance(game: Galaxy, table: Table, option: int) -> None:
    take(game.empires[game.mover], table, option)
    _move_cards(game, table, game.mover)
    run_to_decision(game, table)


@rule
def take_back_secret(empire: Empire) -> None:
    """Returns to the decision, if its answer is not yet shown."""
    step = empire.step
    if step == Step.REVEAL or step == Step.SHOW_DEVELOPMENT or step == Step.SHOW_WORLD:
        empire.decision = Decision.ACTION if step == Step.REVEAL else Decision.PLACE
        empire.step, empire.chosen, empire.left = step - 1, PASS, 1


@rule
def gather_hidden(game: Galaxy, table: Table, seat: int, hidden: Hidden) -> None:
    """All cards that the seat has not seen go anywhere, in an order that gives nothing away."""
    counts, ours, pile = hidden.counts, game.empires[seat], hidden.pile
    for card in range(DESIGNS):
        counts[card] = table.cards[card].copies
    for at in range(ours.hand_size):
        counts[ours.hand[at]] -= 1
    for owner in range(2):
        empire = game.empires[owner]
        for slot in range(empire.placed):
            counts[empire.tableau[slot]] -= 1
        if empire.chosen != PASS and (empire.step == Step.DEVELOP or empire.step == Step.SETTLE):
            counts[empire.chosen] -= 1
    for at in range(game.discards.count):
        if game.discarded_by[at] == seat:
            counts[game.discards.cards[at]] -= 1
    pile.count = 0
    for card in range(DESIGNS):
        for _ in range(counts[card]):
            push(pile, card)


@rule
def resample(game: Galaxy, table: Table, seat: int, seed: int, hidden: Hidden) -> None:
    reseed(game.dice, seed, 1)
    gather_hidden(game, table, seat, hidden)
    shuffle(hidden.pile, game.dice)
    rival = game.empires[1 - seat]
    for at in range(game.deck.count):
        game.deck.cards[at] = _pop(hidden.pile)
    for at in range(game.goods.count):
        game.goods.cards[at] = _pop(hidden.pile)
    for at in range(rival.hand_size):
        rival.hand[at] = _pop(hidden.pile)
    for at in range(game.discards.count):
        if game.discarded_by[at] != seat:
            game.discards.cards[at] = _pop(hidden.pile)
    take_back_secret(rival)
    if rival.decision != Decision.NONE:
        list_options(rival, table, game.options)
        take(rival, table, game.options.items[roll(game.dice, game.options.count)])
        list_options(game.empires[seat], table, game.options)
