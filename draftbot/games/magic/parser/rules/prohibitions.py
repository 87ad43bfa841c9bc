"""Spells that can't be cast, and costs that change for a while. A ban is a cost beyond paying."""

from draftbot.games.magic.description import ONE, Ability, Amount, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Unsupported, rule
from draftbot.games.magic.parser.parts import Parts, having
from draftbot.games.magic.parser.rules.standing import discount
from draftbot.games.magic.vocabulary import IN_PLAY, Duration, Event, Kind, Rule, Side

_BEYOND_PAYING = terms.constant(-200)


def _sides(context: Context, players: Ref) -> list[int]:
    return [context.side_of(player) for player in players.each()]


def _ban(kind: Filters, side: int, holds: Amount, rules: int = 0) -> Ability:
    filters = terms.on_side(kind, side)
    if any(one.all_status or one.no_status for one in filters):
        raise Unsupported
    return Ability(
        Kind.DISCOUNT, (), rules=rules, condition=holds, discount=_BEYOND_PAYING, filters=filters
    )


@rule("standing", "<player> can't cast <kind> [or activate abilities of <kind>] [during <period>]")
def banned(
    context: Context, players: Ref, spells: Filters, sources: Filters | None, during: Amount | None
) -> Parts:
    if any(one.zones in (0, IN_PLAY, terms.BATTLEFIELD) for one in spells):
        raise Unsupported
    bans = [(spells, 0), *([(sources, Rule.FOR_ABILITIES)] if sources else [])]
    return having(
        *(
            _ban(kind, side, during or ONE, rules)
            for side in _sides(context, players)
            for kind, rules in bans
        )
    )


@rule("standing", "<player> can't cast more than one <kind> each turn")
def one_a_turn(context: Context, players: Ref, spells: Filters) -> Parts:
    return having(
        *(
            _ban(spells, side, terms.happened(Event.IS_CAST, terms.on_side(spells, side)))
            for side in _sides(context, players)
        )
    )


@rule("clause", "<player> can't cast <kind> [<duration>]")
def banned_for_now(
    context: Context, players: Ref, spells: Filters, duration: int | None
) -> Effects:
    bans = banned(context, players, spells, None, None).abilities
    return stock.for_a_time(duration or context.duration, *bans)


def _for_this_turn(context: Context, spells: Filters, amount: Amount, *others: Ability) -> Effects:
    if terms.constant_value(amount) is None:
        # It would be worked out at each casting, and not once now.
        raise Unsupported
    return stock.for_a_time(
        Duration.THIS_TURN, *discount(context, spells, amount).abilities, *others
    )


@rule("clause", "<kind> this turn cost <reduction>")
def cheaper_this_turn(context: Context, spells: Filters, amount: Amount) -> Effects:
    return _for_this_turn(context, spells, amount)


@rule("clause", "the next <kind> this turn costs <reduction>")
def next_is_cheaper(context: Context, spells: Filters, amount: Amount) -> Effects:
    used_up = stock.trigger(
        Event.IS_CAST, terms.on_side(spells, Side.YOURS), rules=Rule.ONCE | Rule.NO_STACK
    )
    return _for_this_turn(context, spells, amount, used_up)
