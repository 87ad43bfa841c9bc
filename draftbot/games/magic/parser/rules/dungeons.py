"""Venturing. A player's first venture makes an emblem, whose modes are the rooms (CR 309)."""

from dataclasses import replace
from functools import cache, reduce

from draftbot.cards.card import Face
from draftbot.games.magic.description import Ability, Definition, Effect
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import when
from draftbot.games.magic.parser.context import Context, Effects, Reading
from draftbot.games.magic.parser.designations import held
from draftbot.games.magic.parser.grammar import rule, rules
from draftbot.games.magic.parser.program import spelled_out
from draftbot.games.magic.parser.rules.triggers import Watch
from draftbot.games.magic.vocabulary import Counter, Event, Kind, Op, Side, Subject

_OUTSIDE = 0
# Each room's number, the rooms that lead to it, and what it does. A last room leads outside.
_ROOMS = {
    1: ((_OUTSIDE,), "scry 1"),
    2: ((1,), "create a 1/1 red Goblin creature token"),
    3: ((1,), "create a Treasure token"),
    4: ((2,), "put one +1/+1 counter on target creature"),
    5: ((2, 3), "gain 1 life and your opponents lose 1 life"),
    6: ((3,), "until your next turn, target creature gets -4/-0"),
    7: ((4, 5, 6), "draw one card"),
    11: ((_OUTSIDE,), "gain 1 life"),
    12: ((11,), "scry 1"),
    13: ((12,), "create a Treasure token"),
    14: ((12,), "until your next turn, target creature can't attack"),
    15: ((13, 14), "scry 2"),
    16: ((15,), "exile two cards from the top of your library. For as long as they remain exiled, you may play them"),
    17: ((15,), "create 2 1/1 black Skeleton creature tokens"),
    18: ((16, 17), "scry 3"),
    19: ((18,), "look at the top 3 cards of your library. You may cast one of them without paying its mana cost. Put the rest into your hand"),
    21: ((_OUTSIDE,), "all players lose 1 life"),
    22: ((21,), "lose 2 life unless you discard a card. Each opponent loses 2 life unless they discard a card"),
    23: ((22,), "lose 2 life unless you sacrifice an artifact, creature, or land. Each opponent loses 2 life unless they sacrifice an artifact, creature, or land"),
    24: ((21,), "discard a card. Sacrifice a creature. Sacrifice an artifact. Sacrifice a land"),
    25: ((23, 24), "create a legendary 4/4 black God Horror creature token with deathtouch"),
}  # fmt: skip


def _entering(room: int) -> Ability:
    entrances, text = _ROOMS[room]
    context = Context(Reading(), Face("dungeon"), (), Definition("dungeon"))
    is_last = not any(room in others for others, _ in _ROOMS.values())
    step = terms.plus(
        terms.constant(_OUTSIDE if is_last else room), terms.minus(held(Counter.ROOM))
    )
    effects = [stock.counters(Subject.YOU, Counter.ROOM, step), *spelled_out(context, text)]
    if is_last:
        effects += [
            stock.counters(Subject.YOU, Counter.DUNGEONS),
            Effect(Op.ANNOUNCE, Subject.YOU, value=Event.COMPLETES_DUNGEON),
        ]
    is_next = (terms.equal(held(Counter.ROOM), terms.constant(one)) for one in entrances)
    return Ability(
        Kind.TRIGGERED, tuple(effects), context.targets, condition=reduce(terms.either, is_next)
    )


@cache
def _dungeons() -> Definition:
    onward = stock.trigger(Event.VENTURES, terms.player(Side.YOURS))
    return Definition("dungeon", abilities=(replace(onward, modes=tuple(map(_entering, _ROOMS))),))


@rule("action", "venture(s) into the dungeon")
def venture(context: Context) -> Effects:
    first = [Effect(Op.TOKEN, Subject.YOU, token=_dungeons())]
    return [
        *when(terms.negated(held(Counter.VENTURES)), first),
        stock.counters(Subject.YOU, Counter.VENTURES),
        Effect(Op.ANNOUNCE, Subject.YOU, value=Event.VENTURES),
    ]


rules("fact", {"(you've | you have) completed a dungeon": held(Counter.DUNGEONS)})
rules("doing", {"complete a dungeon": [Watch(Event.COMPLETES_DUNGEON, terms.player(Side.YOURS))]})
