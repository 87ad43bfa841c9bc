"""What a triggered ability waits for. Each phrase means a list of `Watch`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from draftbot.games.magic.description import ONE, Amount, Filters
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import OPPONENT, YOU, YOU_DEFENDING, Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.rules.amounts import CounterName, unsupported
from draftbot.games.magic.parser.rules.conditions import COUNTER_EVENTS, Test, has_most_life
from draftbot.games.magic.parser.terms import (
    EVENT_AMOUNT,
    THIS,
    YOUR_TURN,
    at_least,
    both,
    constant,
    equal,
    intersect,
    negated,
    that,
)
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    IN_PLAY,
    Counter,
    Event,
    Measure,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

PLAYERS = {Side.YOURS: replace(YOU, narrowed=True), Side.THEIRS: OPPONENT}
_CREWED = Ref(Subject.ALL, that(relation=Relation.REMEMBERED))
_OWN_ZONES: dict[int, int] = {
    Event.IS_CAST: Zone.STACK, Event.IS_DISCARDED: Zone.HAND, Event.IS_BURIED: Zone.GRAVEYARD,
    Event.IS_CYCLED: Zone.GRAVEYARD, Event.IS_PLOTTED: Zone.EXILE,
    Event.IS_MILLED: Zone.GRAVEYARD, Event.IS_EXILED: Zone.EXILE,
}  # fmt: skip
_AT_A_PLAYER = (
    Event.ATTACKS, Event.IS_BLOCKED, Event.IS_UNBLOCKED, Event.HITS_PLAYER, Event.DAMAGES_PLAYER,
)  # fmt: skip
_GONE = (Event.DIES, Event.IS_SACRIFICED, Event.IS_DISCARDED)


@dataclass(frozen=True)
class Watch:
    event: int
    filters: Filters = ()
    condition: Amount = ONE
    rules: int = 0
    mentions: tuple[Ref, ...] = ()
    that_much: Amount | None = None
    died: Ref | None = None
    nth: int = 0
    """If its condition is only that this is the turn's nth such event."""

    @property
    def own_zone(self) -> int | None:
        """Where a card must be to see this happen to itself."""
        if self.filters != THIS:
            return None
        return _OWN_ZONES.get(self.event, Zone.BATTLEFIELD)

    def only_if(self, condition: Amount, rules: int = 0) -> "Watch":
        condition = both(self.condition, condition)
        return replace(self, condition=condition, rules=self.rules | rules, nth=0)


@dataclass(frozen=True)
class Watched:
    filters: Filters
    is_batch: bool = False


Watches = list[Watch]


def amount_is(value: int) -> Amount:
    return equal(EVENT_AMOUNT, constant(value))


def _this_or(kind: Filters) -> Watched:
    """For "this creature or another Elf"."""
    return Watched((*THIS, *kind))


def _watched(context: Context, ref: Ref) -> Watched:
    relations: dict[int, Filters] = {Subject.SELF: THIS, Subject.HOST: that(relation=Relation.HOST)}
    if ref.subject == Subject.EVENT and context.remembered:
        return Watched(that(relation=Relation.REMEMBERED))
    if ref.subject == Subject.ALL:
        return Watched(ref.kind)
    if ref.subject not in relations:
        raise Unsupported
    return Watched(relations[ref.subject])


_OTHER = that(relation=Relation.OTHER)
rules(
    "watched",
    {
        "<it>": _watched,
        "a|an <kind> [or a|an|another <kind>]": lambda context, kind, more: Watched(
            kind + (more or ())
        ),
        "another <kind> [or a|an|another <kind>]": lambda context, kind, more: Watched(
            intersect(kind + (more or ()), _OTHER)
        ),
        "!( !planeswalkers|creatures|permanents|artifacts ) <kind>": lambda context, kind: Watched(
            kind, is_batch=True
        ),
        "(one or more | at least one) <kind>": lambda context, kind: Watched(kind, is_batch=True),
        "<this> or (another | a | an) <kind>": lambda context, this, kind: _this_or(kind),
        "<this> or|and/or one or more <kind>": lambda context, this, kind: replace(
            _this_or(kind), is_batch=True
        ),
        "<this> or enchanted|equipped creature": lambda context, this: _this_or(
            that(relation=Relation.HOST)
        ),
    },
)


def about(context: Context, watched: Watched, watch: Watch) -> Watch:
    """The event as it happens to these objects."""
    filters = (
        watched.filters
        if watched.filters == THIS and not watch.filters
        else intersect(watched.filters, watch.filters)
    )
    if watch.event in (Event.IS_CAST, Event.IS_COPIED):
        filters = terms.as_cast(filters)
    if watch.event == Event.TURNS_UP:
        filters = tuple(
            replace(one, all_status=one.all_status & ~Status.FACE_DOWN) for one in filters
        )
    kind = filters
    if watch.event in _GONE:
        kind = terms.in_zone(filters, Zone.GRAVEYARD)
    elif watch.event == Event.IS_CAST:
        kind = terms.in_zone(filters, Zone.STACK)
    ref = Ref(Subject.SELF if watched.filters == THIS else Subject.EVENT, kind)
    that_much = watch.that_much
    if watched.is_batch:
        is_attack = watch.event == Event.ATTACKS
        attackers = intersect(filters, that(all_status=Status.ATTACKING))
        ref = (
            Ref(Subject.ALL, attackers, plural=True)
            if is_attack
            else Ref(Subject.IT, kind, True, register=-1)
        )
        that_much = (
            terms.count(attackers)
            if is_attack
            else None
            if watch.event in (Event.LEAVES, Event.IS_CAST, Event.IS_EXILED)
            else EVENT_AMOUNT
        )
    return replace(
        watch,
        filters=terms.anywhere(filters),
        rules=watch.rules | (Rule.BATCHED if watched.is_batch else 0),
        mentions=(ref, *watch.mentions)
        if not watch.mentions or watch.mentions[-1].is_player
        else (*watch.mentions, ref),
        that_much=that_much,
        died=ref if watch.event in _GONE and not watched.is_batch else None,
    )


@rule("event", "<watched> <happening:or>")
def happens(context: Context, watched: Watched, happenings: list[Phrase]) -> Watches:
    with context.using(
        actor=Ref(Subject.SELF if watched.filters == THIS else Subject.EVENT, watched.filters)
    ):
        watches = [watch for happening in happenings for watch in happening(context)]
    is_player = any(one.zones == terms.PLAYERS for one in watched.filters)
    if is_player and any(watch.event == Event.ATTACKS for watch in watches):
        raise Unsupported
    return [
        about(context, watched, one)
        for watch in watches
        for one in _for_each_defender(context, watched.filters, watch)
    ]


def _for_each_defender(context: Context, attackers: Filters, watch: Watch) -> Watches:
    """If the creature may be an opponent's, the player that it attacks or hits may be you."""
    text = context.face.text
    is_own_host = context.printed.traits & Trait.EQUIPMENT or re.search(
        "Enchant.* you control", text
    )
    sides = {
        Side.YOURS
        if one.relation == Relation.SELF or (one.relation == Relation.HOST and is_own_host)
        else one.side
        for one in attackers
    }
    is_named = re.search(
        r"(?i)defending player|damage to a player, [^\n]*\b(?:that player|they)\b", text
    )
    is_in_combat = watch.event in _AT_A_PLAYER and watch.mentions == (OPPONENT,)
    if not (is_named and is_in_combat) or watch.filters or sides == {Side.YOURS}:
        return [watch]
    theirs = replace(watch, filters=that(side=Side.THEIRS), mentions=(YOU_DEFENDING,))
    return (
        [theirs]
        if sides == {Side.THEIRS}
        else [replace(watch, filters=that(side=Side.YOURS)), theirs]
    )


def _attacking(kind: Filters) -> Amount:
    return terms.count(intersect(kind, that(all_status=Status.ATTACKING)))


def _in_combat_with(*events: int) -> Callable[[Context, Filters], Watches]:
    def meaning(context: Context, kind: Filters) -> Watches:
        if context.actor.subject != Subject.SELF:
            raise Unsupported
        foes = intersect(kind, terms.FOES)
        return [
            Watch(event, condition=terms.count(foes), mentions=(Ref(Subject.ALL, foes),))
            for event in events
        ]

    return meaning


def _targeted(context: Context, by_what: str, side: int | None) -> Watches:
    events = {Side.YOURS: Event.TARGETED_BY_OWN, Side.THEIRS: Event.TARGETED_BY_FOE}
    if side and not all(
        one.side == Side.YOURS or one.relation in (Relation.SELF, Relation.HOST)
        for one in context.actor.kind
    ):
        raise Unsupported
    condition = ONE if "ability" in by_what else terms.measure(Measure.SPELL_IS_TARGETING)
    return [
        Watch(event, condition=condition, mentions=(PLAYERS[whose],))
        for whose, event in events.items()
        if side in (None, whose)
    ]


def counters_put(name: CounterName | None) -> Watches:
    events = COUNTER_EVENTS
    if name and name.kind == Counter.LOYALTY:
        return [Watch(Event.GETS_LOYALTY, that_much=EVENT_AMOUNT)]
    if name and (name.trait or name.kind not in events):
        raise Unsupported
    return [
        Watch(event, that_much=EVENT_AMOUNT)
        for kind, event in events.items()
        if name is None or name.kind == kind
    ]


def _reaches(kind: int, mark: int) -> Amount:
    held = terms.measure(Measure.COUNTERS, value=kind)
    before = terms.plus(held, terms.minus(EVENT_AMOUNT))
    return both(at_least(held, constant(mark)), negated(at_least(before, constant(mark))))


def _hurting(event: int, *mentions: Ref) -> Watches:
    return [Watch(event, mentions=mentions, that_much=EVENT_AMOUNT)]


def _to_opponent(watches: Watches) -> Callable[[Context], Watches]:
    """Only your own creatures can hit an opponent."""

    def meaning(context: Context) -> Watches:
        if all(one.side or one.relation == Relation.SELF for one in context.actor.kind):
            return watches
        return [replace(watch, filters=that(side=Side.YOURS)) for watch in watches]

    return meaning


def _holding(context: Context, least: int, name: CounterName) -> Watches:
    held = at_least(terms.measure(Measure.COUNTERS, value=name.kind), constant(least))
    return [about(context, Watched(THIS), watch.only_if(held)) for watch in counters_put(name)]


def _entering_from(status: int, side: int = Side.EITHER) -> Watches:
    return [Watch(Event.ENTERS, that(side=side, all_status=status, no_status=Status.WAS_CAST))]


def _sided(event: int) -> Callable[[Context, int], Watches]:
    return lambda context, side: [Watch(event, that(side=side) if side else ())]


_ATTACKS, _HITS = (
    [Watch(Event.ATTACKS, mentions=(OPPONENT,))],
    _hurting(Event.HITS_PLAYER, OPPONENT),
)
rules(
    "happening",
    {
        "enter(s) [the battlefield]": [Watch(Event.ENTERS)],
        "enter(s) [the battlefield] under <whose> control": _sided(Event.ENTERS),
        "enter(s) [the battlefield] @(tapped | untapped)": lambda context, state: [
            Watch(
                Event.ENTERS,
                condition=(negated if state == "untapped" else terms.one_if)(
                    terms.has_status(Status.TAPPED, Subject.EVENT)
                ),
            )
        ],
        "enter(s) [the battlefield] from exile": _entering_from(Status.FROM_EXILE),
        "enter(s) [the battlefield] from a graveyard": _entering_from(Status.FROM_GRAVEYARD),
        "enter(s) [the battlefield] from your graveyard": _entering_from(
            Status.FROM_GRAVEYARD, Side.YOURS
        ),
        "die(s)": [Watch(Event.DIES)],
        "is|are put into (a | its owner's) graveyard from the battlefield": [Watch(Event.DIES)],
        "is|are put into <whose> graveyard from the battlefield": _sided(Event.DIES),
        "is|are put into a graveyard from anywhere": [Watch(Event.IS_BURIED)],
        "is|are put into <whose> graveyard from anywhere": _sided(Event.IS_BURIED),
        "is|are put into <whose> graveyard from your|their library": _sided(Event.IS_MILLED),
        "is|are milled": [Watch(Event.IS_MILLED)],
        "is|are put into exile from the battlefield": [
            Watch(Event.LEAVES, condition=amount_is(Zone.EXILE))
        ],
        "is|are (put into exile | exiled)": lambda context: (
            [Watch(Event.LEAVES, condition=amount_is(Zone.EXILE))]
            if all(one.zones & IN_PLAY for one in context.actor.kind)
            else [Watch(Event.IS_EXILED)]
        ),
        "is|are put into exile from <whose> graveyard": lambda context, side: [
            Watch(Event.IS_EXILED, that(side=side), amount_is(Zone.GRAVEYARD))
        ],
        "is put into a graveyard !from": lambda context: (
            [Watch(Event.DIES)]
            if context.depth and context.actor.subject == Subject.SELF
            else unsupported()
        ),
        "die(s) under <whose> control": _sided(Event.DIES),
        "attack(s) a battle": [Watch(Event.ATTACKS, that(all_status=Status.ATTACKED_BATTLE))],
        "transform(s) into a|an <kind>": lambda context, kind: [Watch(Event.TRANSFORMS, kind)],
        "leave(s) the battlefield": [Watch(Event.LEAVES)],
        "leave(s) the battlefield without dying": [
            Watch(Event.LEAVES, condition=negated(amount_is(Zone.GRAVEYARD)))
        ],
        "leave(s) <whose> graveyard": _sided(Event.LEAVES_GRAVEYARD),
        "attack(s) [a player | an opponent | a player or planeswalker]": _ATTACKS,
        "attack(s) you [or a planeswalker you control]": [
            Watch(Event.ATTACKS, that(side=Side.THEIRS))
        ],
        "attack(s) the player with the most life or tied for most life": lambda context: (
            [_ATTACKS[0].only_if(has_most_life(Side.THEIRS))]
            if context.actor.subject == Subject.SELF
            else unsupported()
        ),
        "attacks alone": [_ATTACKS[0].only_if(amount_is(1))],
        "attacks and isn't blocked": [Watch(Event.IS_UNBLOCKED, mentions=(OPPONENT,))],
        "block(s)": [Watch(Event.BLOCKS)],
        "become(s) blocked": [Watch(Event.IS_BLOCKED, mentions=(OPPONENT,))],
        "blocks (a | an | one or more) <kind>": _in_combat_with(Event.BLOCKS),
        "becomes blocked by (a | an | one or more) <kind>": _in_combat_with(Event.IS_BLOCKED),
        "blocks or becomes blocked by (a | an | one or more) <kind>": _in_combat_with(
            Event.BLOCKS, Event.IS_BLOCKED
        ),
        "deal(s) combat damage to (a player | one or more players)": _HITS,
        "deal(s) combat damage to (an opponent | one of your opponents)": _to_opponent(_HITS),
        "deal(s) combat damage to you": [
            Watch(Event.HITS_PLAYER, that(side=Side.THEIRS), that_much=EVENT_AMOUNT)
        ],
        "deal(s) damage to you": [
            Watch(Event.DAMAGES_PLAYER, that(side=Side.THEIRS), that_much=EVENT_AMOUNT)
        ],
        "deal(s) combat damage to (a player | an opponent) or [a] battle|planeswalker": _HITS
        + _hurting(Event.HITS_PERMANENT, OPPONENT),
        "deal(s) noncombat damage to an opponent": [
            _hurting(Event.DAMAGES_PLAYER, OPPONENT)[0].only_if(terms.NONCOMBAT)
        ],
        "is|are dealt <threshold> damage": lambda context, test: [
            _hurting(Event.IS_DAMAGED)[0].only_if(test(EVENT_AMOUNT))
        ],
        "is|are returned to its|their owner's hand": [
            Watch(Event.LEAVES, condition=amount_is(Zone.HAND))
        ],
        "deal(s) damage to (a player | an opponent)": _hurting(Event.DAMAGES_PLAYER, OPPONENT),
        "deal(s) damage": _hurting(Event.DEALS_DAMAGE),
        "deal(s) combat damage": _hurting(Event.DEALS_COMBAT_DAMAGE),
        "is|are dealt <damage_sort>": lambda context, sort: [
            _hurting(Event.IS_DAMAGED)[0].only_if(sort)
        ],
        "become(s) tapped": [Watch(Event.TAPS)],
        "become(s) untapped": [Watch(Event.UNTAPS)],
        "become(s) the target of @(a spell or ability | a spell) [<who> control(s)]": _targeted,
        "is|are turned face up": [Watch(Event.TURNS_UP)],
        "is|are sacrificed": [Watch(Event.IS_SACRIFICED)],
        "becomes monstrous|renowned": [Watch(Event.BECOMES_MONSTROUS)],
        "becomes plotted": [Watch(Event.IS_PLOTTED)],
        "becomes @(saddled | crewed)": lambda context, how: [Watch(Event.IS_CREWED)],
        "(crews a vehicle | saddles a mount or crews a vehicle)": lambda context: [
            Watch(
                Event.CREWS,
                mentions=(_CREWED, YOU) if context.actor.subject == Subject.SELF else (),
            )
        ],
        "become(s) prepared": [Watch(Event.BECOMES_PREPARED)],
        "explore(s)": [Watch(Event.EXPLORES)],
        "explores a land card": [Watch(Event.EXPLORES, condition=EVENT_AMOUNT)],
        "explores a nonland card": [Watch(Event.EXPLORES, condition=negated(EVENT_AMOUNT))],
        "connive(s)": [Watch(Event.CONNIVES)],
        "transform(s) [into ~]": [Watch(Event.TRANSFORMS)],
        "exploits a creature": [Watch(Event.EXPLOITS)],
        "trains": [Watch(Event.TRAINS)],
    },
)
rules(
    "event",
    {
        "<this> and at least <digits> [other] <kind> attack": lambda context, this, count, kind: [
            about(
                context,
                Watched(THIS),
                _ATTACKS[0].only_if(at_least(_attacking(intersect(kind, _OTHER)), constant(count))),
            )
        ],
        "<this> attacks with (another | a | an) <kind>": lambda context, this, kind: [
            about(context, Watched(THIS), _ATTACKS[0].only_if(_attacking(intersect(kind, _OTHER))))
        ],
        "(one or more | a) [<counter_name>] counter(s) is|are put on <watched>": lambda context, name, watched: [
            about(context, watched, watch) for watch in counters_put(name)
        ],
        "the <ordinal> <counter> is put on <this>": lambda context, nth, name, this: [
            about(context, Watched(THIS), watch.only_if(_reaches(name.kind, nth)))
            for watch in counters_put(name)
        ],
        "there are <digits> or more <counter> on <this_word>": lambda context, least, name, this: (
            _holding(context, least, name)
        ),
        "<this_word> has <digits> or more <counter> on it": lambda context, this, least, name: (
            _holding(context, least, name)
        ),
        "<this> (attacks with <threshold> other <kind> | and <threshold> other <kind> attack)": lambda context, this, test, kind: [
            about(
                context,
                Watched(THIS),
                _ATTACKS[0].only_if(test(_attacking(intersect(kind, _OTHER)))),
            )
        ],
        "you're dealt damage": [Watch(Event.IS_DAMAGED, YOU.kind, that_much=EVENT_AMOUNT)],
        "one or more players discard one or more cards": [
            Watch(Event.IS_DISCARDED, rules=Rule.BATCHED)
        ],
        "<this> becomes level <digits>": lambda context, this, level: [
            Watch(Event.ADVANCES, THIS, amount_is(level))
        ],
        "the ring tempts you": [Watch(Event.IS_TEMPTED, YOU.kind)],
        "day becomes night or night becomes day": [Watch(Event.DAY_TURNS)],
    },
)


@rule("event", "<it> deals <damage_sort> to a|an|another !player|opponent <kind>")
def hurts(context: Context, dealer: Ref, sort: Amount, kind: Filters) -> Watches:
    if dealer.subject not in (Subject.SELF, Subject.HOST):
        raise Unsupported
    is_by_it = terms.measure(Measure.IS_EVENTS_SOURCE, dealer.subject)
    return [
        Watch(
            Event.IS_HURT, kind, both(is_by_it, sort), mentions=(dealer, Ref(Subject.EVENT, kind))
        )
    ]


@rule("event", "<threshold> <kind> attack")
def attack_with(context: Context, test: Test, kind: Filters) -> Watches:
    return [
        about(context, Watched(kind, is_batch=True), _ATTACKS[0].only_if(test(_attacking(kind))))
    ]


rules(
    "trigger_limit",
    {
        "during <period>": lambda context, holds: (holds, 0),
        "for the first time (each turn | this turn)": (ONE, Rule.ONCE_A_TURN),
        "for the first time during each of your turns": (YOUR_TURN, Rule.ONCE_A_TURN),
        "while saddled": (terms.has_status(Status.SADDLED, Subject.EVENT), 0),
        "while <condition>": lambda context, holds: (holds, 0),
    },
)


@rule("limited_event", "<event> <trigger_limit>*")
def limited(context: Context, watches: Watches, limits: list[tuple[Amount, int]]) -> Watches:
    for condition, rules_ in limits:
        watches = [watch.only_if(condition, rules_) for watch in watches]
    return watches


rules(
    "step_name",
    {
        "upkeep(s)": Event.UPKEEP,
        "draw step": Event.DRAW_STEP,
        "(first | precombat) main phase(s)": Event.FIRST_MAIN,
        "(second | postcombat) main phase(s)": Event.SECOND_MAIN,
        "combat": Event.COMBAT,
        "end step(s)": Event.END_STEP,
    },
)


def _in_turn_of(event: int, *sides: Side) -> Watches:
    turns = {Side.YOURS: YOUR_TURN, Side.THEIRS: negated(YOUR_TURN)}
    return [Watch(event, condition=turns[side], mentions=(PLAYERS[side],)) for side in sides]


def _in_turn_of_host(context: Context, event: int) -> Watches:
    its_turn = terms.equal(YOUR_TURN, terms.matching(Subject.HOST, that(side=Side.YOURS)))
    host = Ref(Subject.HOST, terms.creatures())
    return [
        Watch(
            event,
            condition=its_turn,
            mentions=(host, Ref(Subject.HOST | CONTROLLER_OF, terms.player())),
        )
    ]


rules(
    "time",
    {
        "the beginning of (your | each of your) <step_name>": lambda context, event: [
            Watch(event, condition=YOUR_TURN)
        ],
        "the beginning of combat on your turn": [Watch(Event.COMBAT, condition=YOUR_TURN)],
        "the beginning of combat on each player's turn": _in_turn_of(
            Event.COMBAT, Side.YOURS, Side.THEIRS
        ),
        "the beginning of combat on each opponent's turn": _in_turn_of(Event.COMBAT, Side.THEIRS),
        "the beginning of (each | the) <step_name>": lambda context, event: [Watch(event)],
        "the beginning of each player's <step_name>": lambda context, event: _in_turn_of(
            event, Side.YOURS, Side.THEIRS
        ),
        "the beginning of (each opponent's | enchanted player's) <step_name>": lambda context, event: (
            _in_turn_of(event, Side.THEIRS)
        ),
        "the beginning of the <step_name> of enchanted creature's controller": _in_turn_of_host,
        "[the] end of combat": [Watch(Event.END_OF_COMBAT)],
        "end of combat on your turn": [Watch(Event.END_OF_COMBAT, condition=YOUR_TURN)],
    },
)
rules(
    "one_trigger",
    {
        "when|whenever <limited_event:or>": lambda context, events: [
            watch for watches in events for watch in watches
        ],
        "at <time>": lambda context, watches: watches,
    },
)
rules(
    "trigger",
    {"<one_trigger:list>": lambda context, all_: [watch for watches in all_ for watch in watches]},
)
