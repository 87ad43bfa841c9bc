"""The events that a player brings about, such as "whenever you cast a spell"."""

from collections.abc import Callable
from dataclasses import replace

from draftbot.games.magic.description import ONE, Amount, Filters
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import OPPONENT, YOU, Context
from draftbot.games.magic.parser.grammar import Phrase, rule, rules
from draftbot.games.magic.parser.rules.amounts import CounterName
from draftbot.games.magic.parser.rules.triggers import (
    PLAYERS,
    Watch,
    Watched,
    Watches,
    about,
    amount_is,
    attack_with,
    counters_put,
)
from draftbot.games.magic.parser.terms import (
    EVENT_AMOUNT,
    THIS,
    YOUR_TURN,
    at_least,
    both,
    constant,
    equal,
    happened,
    intersect,
    negated,
    that,
)
from draftbot.games.magic.vocabulary import (
    Counter,
    Event,
    Measure,
    Rule,
    Side,
    Status,
    Trait,
    Zone,
)


def _own(context: Context) -> int:
    return context.side_of(context.actor)


def _by_player(event: int, condition: Amount = ONE) -> Callable[[Context], Watches]:
    return lambda context: [
        Watch(event, terms.player(_own(context)), condition, that_much=EVENT_AMOUNT)
    ]


def _to_objects(event: int) -> Callable[[Context, Watched], Watches]:
    def meaning(context: Context, watched: Watched) -> Watches:
        is_self = watched.filters == THIS
        return [about(context, watched, Watch(event, () if is_self else that(side=_own(context))))]

    return meaning


def _nth(watch: Watch, nth: int) -> Watch:
    is_nth = equal(happened(watch.event, watch.filters), constant(nth))
    return replace(watch.only_if(is_nth), nth=nth if watch.condition == ONE else 0)


def _nth_spell(context: Context, nths: list[int], kind: Filters) -> Watches:
    (watch,) = _to_objects(Event.IS_CAST)(context, Watched(kind))
    return [_nth(watch, nth) for nth in nths]


def _expend(context: Context, threshold: Amount) -> Watches:
    spent = happened(Event.SPENDS, YOU.kind)
    before = terms.plus(spent, terms.minus(EVENT_AMOUNT))
    return [
        Watch(
            Event.SPENDS,
            YOU.kind,
            both(at_least(spent, threshold), negated(at_least(before, threshold))),
        )
    ]


def _cast_from(status: Filters) -> Callable[[Context, Watched], Watches]:
    return lambda context, watched: [
        about(context, watched, Watch(Event.IS_CAST, intersect(status, that(side=_own(context)))))
    ]


def _put_counters(context: Context, name: CounterName | None, watched: Watched) -> Watches:
    """Who put a counter is not recorded, but players put good ones on their own creatures."""
    is_open = watched.filters != THIS and not any(one.side for one in watched.filters)
    own = (
        that(side=_own(context)) if is_open and (name is None or name.kind == Counter.PLUS) else ()
    )
    return [about(context, watched, replace(watch, filters=own)) for watch in counters_put(name)]


rules(
    "doing",
    {
        "cast(s) <watched>": _to_objects(Event.IS_CAST),
        "cast(s) or copy|copies <watched>": lambda context, watched: [
            *_to_objects(Event.IS_CAST)(context, watched),
            *_to_objects(Event.IS_COPIED)(context, watched),
        ],
        "next cast <watched>": lambda context, watched: [
            watch.only_if(ONE, Rule.ONCE) for watch in _to_objects(Event.IS_CAST)(context, watched)
        ],
        "cast(s) <watched> from anywhere other than your hand": _cast_from(
            that(no_status=Status.FROM_HAND)
        ),
        "cast <this_word> from your hand": lambda context, this: [
            about(
                context,
                Watched(THIS),
                Watch(Event.IS_CAST, condition=terms.has_status(Status.FROM_HAND)),
            )
        ],
        "cast(s) your|their <ordinal:or> <kind> (each turn | in a turn)": _nth_spell,
        "cast(s) your first <kind> during each opponent's turn": lambda context, kind: [
            watch.only_if(negated(YOUR_TURN)) for watch in _nth_spell(context, [1], kind)
        ],
        "next attack": lambda context: [Watch(Event.DECLARES_ATTACK, YOU.kind, rules=Rule.ONCE)],
        "cast your next <kind>": lambda context, kind: [
            watch.only_if(ONE, Rule.ONCE)
            for watch in _to_objects(Event.IS_CAST)(context, Watched(kind))
        ],
        "play(s) a land": lambda context: [
            about(
                context,
                Watched(that(all_traits=Trait.LAND)),
                Watch(Event.IS_PLAYED, that(side=_own(context))),
            )
        ],
        "sacrifice(s) <watched>": _to_objects(Event.IS_SACRIFICED),
        "discard(s) <watched>": _to_objects(Event.IS_DISCARDED),
        "cycle(s) <watched>": _to_objects(Event.IS_CYCLED),
        "cycle or discard <watched>": _to_objects(Event.IS_DISCARDED),
        "mill(s) <watched>": _to_objects(Event.IS_MILLED),
        "create(s) <watched>": _to_objects(Event.ENTERS),
        "turn <watched> face up": _to_objects(Event.TURNS_UP),
        "fully unlock <watched>": _to_objects(Event.FULLY_UNLOCKS),
        "unlock this door": lambda context: [Watch(Event.UNLOCKS, THIS, amount_is(context.door))],
        "tap (an | one or more) untapped creature(s) (an opponent controls | your opponents control)": lambda context: [
            about(context, Watched(terms.creatures(Side.THEIRS)), Watch(Event.IS_TAPPED_BY_FOE))
        ],
        "put(s) (one or more | a) [<counter_name>] counter(s) on <watched>": _put_counters,
        "attack(s) [a player | an opponent | one or more opponents]": lambda context: [
            Watch(
                Event.DECLARES_ATTACK,
                terms.player(_own(context)),
                mentions=(OPPONENT,) if context.actor is YOU else (),
            )
        ],
        "attack(s) [a player [or planeswalker]] with <threshold> <kind>": lambda context, test, kind: (
            attack_with(context, test, terms.on_side(kind, _own(context)))
        ),
        "draw(s) a card": _by_player(Event.DRAWS),
        "draw(s) your|their <ordinal:or> card (each turn | in a turn)": lambda context, nths: [
            _nth(_by_player(Event.DRAWS)(context)[0], nth) for nth in nths
        ],
        "gain(s) life": _by_player(Event.GAINS_LIFE),
        "lose(s) life": _by_player(Event.LOSES_LIFE),
        "@(gain(s) | lose(s)) <threshold> life": lambda context, verb, test: _by_player(
            Event.GAINS_LIFE if verb.startswith("gain") else Event.LOSES_LIFE, test(EVENT_AMOUNT)
        )(context),
        "activate(s) an ability that isn't a mana ability": lambda context: [
            Watch(Event.ACTIVATES, terms.anywhere(that(side=_own(context))))
        ],
        "gain or lose life": lambda context: [
            *_by_player(Event.GAINS_LIFE)(context),
            *_by_player(Event.LOSES_LIFE)(context),
        ],
        "(is | are | 're) dealt damage": _by_player(Event.IS_DAMAGED),
        "(is | are | 're) dealt noncombat damage": _by_player(Event.IS_DAMAGED_OUTSIDE_COMBAT),
        "activate(s) a planeswalker's loyalty ability": lambda context: _to_objects(
            Event.USES_LOYALTY
        )(context, Watched(that(all_traits=Trait.PLANESWALKER))),
        "scry": _by_player(Event.SCRIES, amount_is(Zone.BOTTOM)),
        "surveil": _by_player(Event.SCRIES, amount_is(Zone.GRAVEYARD)),
        "commit(s) a crime": _by_player(Event.COMMITS_CRIME),
        "target(s) (opponents | an opponent) , anything they control , and/or|or (cards | a card) in their graveyard(s)": _by_player(
            Event.COMMITS_CRIME
        ),
        "manifest dread": _by_player(Event.MANIFESTS),
        "waterbend , earthbend , firebend , or airbend": _by_player(Event.BENDS),
        "forage": _by_player(Event.FORAGES),
        "collect evidence": _by_player(Event.COLLECTS_EVIDENCE),
        "discover": _by_player(Event.DISCOVERS),
        "proliferate": _by_player(Event.PROLIFERATES),
        "give a gift": _by_player(Event.GIVES_GIFT),
        "roll (one or more dice | a die)": _by_player(Event.ROLLS),
        "investigate": lambda context: _to_objects(Event.ENTERS)(
            context, Watched(that(any_subtypes=("Clue",), all_traits=Trait.TOKEN))
        ),
        "activate an exhaust ability": lambda context: [
            Watch(Event.EXHAUSTS, that(side=_own(context)))
        ],
        "expend <number>": _expend,
        "spend your <ordinal> total mana to cast spells during a turn": lambda context, nth: (
            _expend(context, constant(nth))
        ),
        "choose (one or more modes | a mode) for a spell or ability": _by_player(
            Event.CHOOSES_MODES
        ),
        "play(s) a card from exile": lambda context: [
            about(
                context,
                Watched(that(zones=terms.ANYWHERE)),
                Watch(Event.PLAYED_FROM_EXILE, that(side=_own(context))),
            )
        ],
        "activate(s) an ability of <watched> that isn't a mana ability": _to_objects(
            Event.ACTIVATES
        ),
        "activate(s) a loyalty ability of <watched>": _to_objects(Event.USES_LOYALTY),
        "attack with <kind> with total power <threshold>": lambda context, kind, test: [
            Watch(
                Event.DECLARES_ATTACK,
                YOU.kind,
                test(
                    terms.over(
                        Measure.TOTAL,
                        intersect(kind, that(all_status=Status.ATTACKING)),
                        Measure.POWER,
                    )
                ),
            )
        ],
        "cast a spell during your turn other than your first spell that turn": lambda context: [
            watch.only_if(
                both(YOUR_TURN, at_least(happened(watch.event, watch.filters), constant(2)))
            )
            for watch in _to_objects(Event.IS_CAST)(context, Watched(that(zones=terms.STACK)))
        ],
    },
)
rules(
    "trigger_player",
    {
        "you": [Side.YOURS],
        "(an opponent | one or more opponents | one or more of your opponents | enchanted player)": [
            Side.THEIRS
        ],
        "a player": [Side.YOURS, Side.THEIRS],
    },
)


@rule("event", "<trigger_player> <doing:or>")
def player_does(context: Context, sides: list[Side], doings: list[Phrase]) -> Watches:
    watches = []
    for side in sides:
        player = PLAYERS[side] if len(sides) > 1 or side == Side.THEIRS else YOU
        with context.using(actor=player):
            found = [watch for doing in doings for watch in doing(context)]
        watches += [replace(watch, mentions=(player, *watch.mentions)) for watch in found]
    return watches
