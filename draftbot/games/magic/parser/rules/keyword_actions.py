"""Keyword actions. Most are defined by the instructions that they are short for."""

from collections.abc import Callable
from dataclasses import replace

from draftbot.games.magic.description import ONE, Amount, Definition, Effect
from draftbot.games.magic.parser import designations, stock, terms
from draftbot.games.magic.parser.branching import counted_first, offer, when
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Unsupported, rule, rules
from draftbot.games.magic.parser.program import spelled_out
from draftbot.games.magic.parser.rules.actions import pay_mana, to_each
from draftbot.games.magic.parser.rules.creating import make
from draftbot.games.magic.parser.rules.moving import Arrival, send
from draftbot.games.magic.parser.rules.predicates import change
from draftbot.games.magic.parser.rules.qualifiers import bounded
from draftbot.games.magic.parser.rules.references import Several
from draftbot.games.magic.parser.rules.selections import choice
from draftbot.games.magic.parser.terms import constant, intersect, measure, that
from draftbot.games.magic.vocabulary import (
    Counter,
    Duration,
    EffectFlag,
    Event,
    Measure,
    Op,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

KEYWORD_ACTIONS = (
    "adapt", "airbend", "amass", "behold", "blight", "bolster", "cloak", "collect evidence", "connive",
    "detain", "discover", "earthbend", "endure", "expend", "explore", "forage", "goad", "incubate",
    "investigate", "learn", "manifest dread", "monstrosity", "populate", "prepare", "proliferate",
    "suspect", "venture", "waterbend", "commit a crime", "descend", "tempt",
)  # fmt: skip
"""Those that are listed among a set's mechanics."""
_OWN_CREATURES = terms.creatures(Side.YOURS)
_SUSPICION = Trait.MENACE | Trait.CANT_BLOCK


def _announce(event: int, subject: int = Subject.YOU) -> Effect:
    return Effect(Op.ANNOUNCE, subject, value=event)


def _short_for(text: str, *then: Effect) -> Callable[[Context], Effects]:
    return lambda context: [*spelled_out(context, text), *then]


def _investigate(context: Context) -> Effects:
    actor = context.actor.one
    return [
        replace(effect, subject=actor) for effect in spelled_out(context, "Create a Clue token.")
    ]


def _own_creature(context: Context, *effects: Effect) -> Effects:
    return context.on(replace(choice(_OWN_CREATURES), narrowed=True), *effects)


def manifest_dread(context: Context) -> Effects:
    context.fill(terms.creatures(), False)
    return stock.manifest_dread(context.actor.one)


def _face_down(how: int) -> Callable[[Context, Ref], Effects]:
    return lambda context, ref: send(
        context, ref, Arrival(Zone.BATTLEFIELD, EffectFlag.FACE_DOWN | how)
    )


@rule("action", "amass [<subtype>] <number>")
def amass(context: Context, kind: str | None, count: Amount) -> Effects:
    counting, count = counted_first(count)
    kind, grow = kind or "Zombie", stock.counters(Subject.IT, Counter.PLUS, count)
    armies = (replace(_OWN_CREATURES[0], any_subtypes=("Army",)),)
    army = Definition(f"{kind} Army", Trait.CREATURE | Trait.BLACK, (kind, "Army"))
    # Without the test, a large Army would fill the table of modifiers.
    joins = when(
        terms.matching(Subject.IT, that(no_subtypes=(kind,))),
        [replace(stock.modify(Subject.IT), subtypes=(kind,))],
    )
    if context.actor.subject != Subject.YOU:
        raise Unsupported
    context.fill(armies, False)
    context.did = ONE
    return counting + when(
        terms.count(armies),
        [Effect(Op.CHOOSE, Subject.YOU, filters=armies), grow, *joins],
        [Effect(Op.TOKEN, Subject.YOU, token=army), grow],
    )


@rule("action", "incubate(s) <number>")
def incubate(context: Context, count: Amount) -> Effects:
    counting, count = counted_first(count)
    made = make(context, stock.INCUBATOR, ONE)
    return [*counting, *made, stock.counters(Subject.IT, Counter.PLUS, count)]


@rule("action", "bolster <number>")
def bolster(context: Context, count: Amount) -> Effects:
    if count == terms.X:
        raise Unsupported
    weakest = intersect(_OWN_CREATURES, (replace(bounded(None, terms.X), stat=Measure.TOUGHNESS),))
    mark = Effect(Op.SET_X, amount=terms.extreme(False, Measure.TOUGHNESS, _OWN_CREATURES))
    return [mark, *context.on(choice(weakest), stock.counters(Subject.IT, Counter.PLUS, count))]


@rule("action", "discover(s) <number>")
def discover(context: Context, limit: Amount) -> Effects:
    effects = (
        []
        if len(limit) == 1 and not limit[0].filters and limit[0].subject != Subject.IT
        else [Effect(Op.SET_X, amount=limit)]
    )
    wanted = replace(
        bounded(None, terms.X if effects else limit),
        zones=1 << Zone.LOOKED_AT,
        no_traits=Trait.LAND,
        stat=Measure.MANA_VALUE,
    )
    return [*effects, *stock.dig_and_cast((wanted,), Zone.HAND), _announce(Event.DISCOVERS)]


@rule("action", "collect(s) evidence <number>")
def collect_evidence(context: Context, total: Amount) -> Effects:
    evidence = replace(
        choice(
            that(zones=1 << Zone.GRAVEYARD, side=Side.YOURS, relation=Relation.OTHER),
            total,
            EffectFlag.BY_MANA_VALUE,
        ),
        narrowed=True,
    )
    return [
        *context.on(evidence, stock.move(Subject.IT, Zone.EXILE)),
        _announce(Event.COLLECTS_EVIDENCE, context.actor.one),
    ]


@rule("action", "behold <some> @[and exile it]")
def behold(context: Context, ref: Ref, exiled: str) -> Effects:
    wanted = terms.on_side(intersect(ref.kind, that(relation=Relation.OTHER)), Side.YOURS)
    shown = replace(ref, kind=(*wanted, *terms.in_zone(wanted, Zone.HAND)))
    return send(context, shown, Arrival(Zone.EXILE)) if exiled else context.on(shown)


@rule("action", "waterbend <mana>")
def waterbend(context: Context, mana: str) -> Effects:
    (payment,) = pay_mana(context, mana)
    assert payment.ability is not None
    helped = replace(payment.ability, rules=Rule.CONVOKE | Rule.IMPROVISE)
    return [replace(payment, ability=helped), replace(stock.BENDING, subject=payment.subject)]


@rule("action", "airbend <objects>")
def airbend(context: Context, ref: Ref) -> Effects:
    exiled = send(context, ref, Arrival(Zone.EXILE))
    return [
        *exiled,
        *context.on(context.mentions[-1], Effect(Op.ALLOW_PLAY, value=2, how=EffectFlag.FREE)),
        stock.BENDING,
    ]


@rule("action", "earthbend <number>")
def earthbend(context: Context, count: Amount) -> Effects:
    land = context.target(that(side=Side.YOURS, all_traits=Trait.LAND))
    awake = replace(
        stock.modify(land.subject, traits=Trait.CREATURE | Trait.HASTE), how=EffectFlag.SETS_BASE
    )
    went_to = (
        terms.equal(terms.EVENT_AMOUNT, constant(zone)) for zone in (Zone.GRAVEYARD, Zone.EXILE)
    )
    back = stock.trigger(
        Event.LEAVES, terms.THIS, stock.move(Subject.EVENT, Zone.BATTLEFIELD, EffectFlag.TAPPED)
    )
    comes_back = replace(
        stock.modify(land.subject), ability=replace(back, condition=terms.either(*went_to))
    )
    return [awake, stock.counters(land.subject, Counter.PLUS, count), comes_back, stock.BENDING]


def _grow_once(context: Context, count: Amount) -> Effects:
    becoming = [
        stock.counters(Subject.SELF, Counter.PLUS, count),
        Effect(Op.MARK, value=Status.MONSTROUS),
        _announce(Event.BECOMES_MONSTROUS, Subject.SELF),
    ]
    return when(terms.negated(terms.has_status(Status.MONSTROUS)), becoming)


def _open_door(context: Context, room: Ref) -> Effects:
    setup, room = context.take(room)
    first, second = (stock.unlock(room.one, door) for door in range(2))
    return setup + when(
        stock.is_unlocked(room.one, 0),
        when(terms.negated(stock.is_unlocked(room.one, 1)), second),
        first,
    )


def _for_a_turn(traits: int) -> Callable[[Context, Several], Effects]:
    effect = stock.modify(Subject.SELF, traits=traits, duration=Duration.UNTIL_YOUR_TURN)
    return lambda context, several: to_each(context, several, lambda ref: context.on(ref, effect))


rules(
    "action",
    {
        "scry|scries <number>": lambda context, count: stock.scry(
            context.actor.one, count, Zone.BOTTOM
        ),
        "surveil(s) <number>": lambda context, count: stock.scry(
            context.actor.one, count, Zone.GRAVEYARD
        ),
        "investigate(s)": _investigate,
        "manifest(s) dread": manifest_dread,
        "manifest(s) <objects>": _face_down(0),
        "cloak(s) <objects>": _face_down(EffectFlag.WARDED),
        "blight(s) <number>": lambda context, count: _own_creature(
            context, stock.counters(Subject.IT, Counter.MINUS, count)
        ),
        "adapt <number>": lambda context, count: when(
            terms.negated(measure(Measure.COUNTERS, value=Counter.PLUS)),
            [stock.counters(Subject.SELF, Counter.PLUS, count)],
        ),
        "monstrosity <number>": _grow_once,
        "support <digits>": lambda context, count: spelled_out(
            context, f"Put a +1/+1 counter on each of up to {count} other target creatures."
        ),
        "proliferate [again]": [
            Effect(Op.PROLIFERATE, Subject.ALL, filters=(*terms.ANY_PERMANENT, *terms.player())),
            _announce(Event.PROLIFERATES),
        ],
        "populate": _short_for("Create a token that's a copy of a creature token you control."),
        "forage": _short_for(
            "Exile three cards from your graveyard or sacrifice a Food.", _announce(Event.FORAGES)
        ),
        "suspect <objects>": lambda context, ref: context.on(
            ref,
            stock.modify(Subject.SELF, traits=_SUSPICION),
            Effect(Op.MARK, value=Status.SUSPECTED),
        ),
        "detain <several>": _for_a_turn(Trait.CANT_ATTACK | Trait.CANT_BLOCK | Trait.CANT_ACTIVATE),
        "goad <several>": _for_a_turn(Trait.MUST_ATTACK),
        "unlock a locked door of <objects>": _open_door,
    },
)


@rule(
    "clauses",
    "for each kind of counter on <target> , give that (permanent or player | permanent) another counter of that kind",
)
def one_more_of_each(context: Context, ref: Ref) -> Effects:
    return context.on(ref, Effect(Op.PROLIFERATE))


@rule("action", "learn")
def learn(context: Context) -> Effects:
    context.reading.leave_out("learn")
    return spelled_out(context, "You may discard a card. If you do, draw a card.")


@rule("clause", "the ring tempts you")
def tempt(context: Context) -> Effects:
    context.register += 1
    return designations.TEMPTATION


@rule("predicate", "endure(s) <number>")
def endure(context: Context, count: Amount) -> Effects:
    counting, count = counted_first(count)
    size = terms.constant_value(count)
    spirit = Definition(
        "Spirit", Trait.CREATURE | Trait.WHITE, ("Spirit",), 0, size or 0, size or 0
    )
    token = [Effect(Op.TOKEN, Subject.YOU, token=spirit)]
    if size is None:
        token.append(
            Effect(Op.MODIFY, Subject.IT, count, toughness=count, how=EffectFlag.SETS_BASE)
        )
    return counting + offer(
        Subject.YOU, ONE, token, [stock.counters(context.actor.one, Counter.PLUS, count)]
    )


def _keeps_actor(context: Context) -> int:
    """The actor, for an action that makes choices before it is done with it."""
    if context.actor.subject == Subject.IT:
        raise Unsupported
    return context.actor.one


def _connive(context: Context, count: Amount | None) -> Effects:
    actor = _keeps_actor(context)
    effects = stock.connive(actor, count or ONE)
    if not any(context.targets[slot].optional for slot in context.actor.slots):
        return effects
    return when(terms.matching(actor, terms.creatures()), effects)


rules(
    "predicate",
    {
        "explore(s) [again]": lambda context: stock.explore(context.actor.one),
        "connive(s) [<number>]": _connive,
        "(is | 's | are | become) no longer suspected": lambda context: [
            *change(context, lost_traits=_SUSPICION),
            *context.on(context.actor, Effect(Op.MARK, amount=constant(0), value=Status.SUSPECTED)),
        ],
    },
)
