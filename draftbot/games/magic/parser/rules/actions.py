"""What a player does, apart from moving cards and making tokens, counters or mana."""

from collections.abc import Callable
from dataclasses import replace

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.description import ONE, Ability, Amount, Effect, Filters
from draftbot.games.magic.parser import designations, stock, terms
from draftbot.games.magic.parser.branching import when
from draftbot.games.magic.parser.context import YOU, Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.program import read_effects
from draftbot.games.magic.parser.rules.amounts import counted_kind
from draftbot.games.magic.parser.rules.references import Several
from draftbot.games.magic.parser.rules.selections import choice
from draftbot.games.magic.parser.terms import constant, half, intersect, measure, that
from draftbot.games.magic.parser.text import Line
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    TARGET_SLOTS,
    Counter,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)


def by_actor(context: Context, op: int, amount: Amount | None = None) -> Effects:
    # "That much" never means a number of cards that the text has just given.
    is_plain_draw = op == Op.DRAW and terms.constant_value(amount or ONE) is not None
    if not (is_plain_draw and context.that_much):
        context.that_much = amount or ONE
    context.did = ONE
    return [Effect(op, context.actor.one, amount or ONE)]


def to_each(context: Context, several: Several, do: Callable[[Ref], Effects]) -> Effects:
    effects = [effect for objects in several for effect in do(objects(context))]
    if len(several) > 1:
        context.lose_track()
    return effects


def _on_objects(*effects: Effect) -> Callable[[Context, Several], Effects]:
    return lambda context, several: to_each(context, several, lambda ref: context.on(ref, *effects))


def _own_life(context: Context) -> Amount:
    return measure(Measure.LIFE, context.actor.one)


def pay_mana(context: Context, mana: str) -> Effects:
    if "{X}" in mana and (context.x or context.has_x) and not context.is_cost:
        if mana != "{X}":
            raise Unsupported
        return _pay_generic(context, context.x(context) if context.x else terms.X)
    context.has_x |= "{X}" in mana
    if "{S}" in mana:
        context.possible = terms.has_snow_for(mana)
    return [Effect(Op.PAY, context.actor.one, ability=Ability(Kind.ACTIVATED, mana=mana))]


def _pay_generic(context: Context, amount: Amount) -> Effects:
    return [replace(pay_mana(context, "{1}")[0], toughness=amount, how=EffectFlag.FOR_EACH)]


def energy(context: Context, amount: Amount) -> Effects:
    return [stock.counters(context.actor.one, Counter.ENERGY, amount)]


def _pay_all_energy(context: Context) -> Effects:
    """As with X in a mana cost, as much is paid as can be."""
    context.has_x, context.that_much = True, terms.X
    held = measure(Measure.COUNTERS, Subject.YOU, Counter.ENERGY)
    return [Effect(Op.SET_X, amount=held), *energy(context, terms.minus(terms.X))]


def _pay_life(context: Context, amount: Amount) -> Effects:
    return by_actor(context, Op.LOSE_LIFE, amount)


def _keeping_mana(context: Context) -> Effects:
    return [stock.modify(Subject.YOU, traits=RareTrait.KEEPS_MANA, duration=context.duration)]


def _extra_land(context: Context, duration: int | None) -> Effects:
    return [
        stock.modify(
            context.actor.one, traits=RareTrait.EXTRA_LAND, duration=duration or context.duration
        )
    ]


rules(
    "action",
    {
        "draw(s) [<number>] card(s)": lambda context, count: by_actor(context, Op.DRAW, count),
        "draw(s) <that_many> cards plus <number>": lambda context, count, more: by_actor(
            context, Op.DRAW, terms.plus(count, more)
        ),
        "double your life total": lambda context: by_actor(
            context, Op.GAIN_LIFE, _own_life(context)
        ),
        "pay(s) mana equal to <quantity>": _pay_generic,
        "pay(s) <mana> plus an additional {1} <factor>": lambda context, mana, more: _pay_generic(
            context, terms.plus(constant(parse_cost(mana).value), more)
        ),
        "draw(s) another card": lambda context: by_actor(context, Op.DRAW),
        "gain(s) [<number>] life": lambda context, amount: by_actor(context, Op.GAIN_LIFE, amount),
        "lose(s) [<number>] life": lambda context, amount: by_actor(context, Op.LOSE_LIFE, amount),
        "lose(s) half your|their life , rounded @(up | down)": lambda context, way: by_actor(
            context, Op.LOSE_LIFE, half(_own_life(context), way)
        ),
        "pay(s) [<number>] life": _pay_life,
        "pay(s) <mana>": pay_mana,
        "pay(s) <mana> and <number> life": lambda context, mana, life: (
            pay_mana(context, mana) + _pay_life(context, life)
        ),
        "pay(s) <energy_amount>": lambda context, amount: energy(context, terms.minus(amount)),
        "pay(s) (any amount of | one or more | x) {e}": _pay_all_energy,
        "get(s) <energy_amount>": energy,
        "get(s) an amount of {e}": lambda context: energy(context, ONE),
        "get(s) <number> !rad|ticket <counter>": lambda context, count, name: [
            stock.counters(context.actor.one, counted_kind(name), count)
        ],
        "shuffle(s) [your|their library]": lambda context: [Effect(Op.SHUFFLE, context.actor.one)],
        "lose(s) the game": lambda context: _ending(context, context.actor.one),
        "win the game": lambda context: _ending(context, Subject.OPPONENT),
        "may play an additional land [on each of your|their turns] [<duration>]": _extra_land,
        "take(s) an extra turn after this one": lambda context: [
            stock.counters(context.actor.one, Counter.EXTRA_TURNS)
        ],
        "look at the top card of each player's library": lambda context: [],
        "choose odd or even": lambda context: [],
        "choose a creature type": lambda context: [Effect(Op.CHOOSE_TYPE)],
        "choose a color [other than <color>]": lambda context, color: (
            [Effect(Op.CHOOSE_COLOR, traits=color or 0)]
            * ("Choose a color. Add" not in context.face.text)
        ),
    },
)
rules(
    "energy_amount",
    {
        "<energy>": lambda context, symbols: constant(symbols.count("{")),
        "<number> {e}": lambda context, amount: amount,
    },
)
rules(
    "clause",
    {
        "[after this [main | combat] phase ,] there is an additional combat phase [after this phase] [followed by an additional main phase]": lambda context: [
            stock.counters(Subject.YOU, Counter.EXTRA_COMBATS)
        ],
        "after this [main] phase , there are <digits> additional combat phases": lambda context, count: [
            stock.counters(Subject.YOU, Counter.EXTRA_COMBATS, constant(count))
        ],
        "you don't lose (this | unspent) mana as steps and phases end": _keeping_mana,
        "<whose> life total becomes <quantity>": lambda context, side, total: _set_life(
            Subject.YOU if side == Side.YOURS else Subject.OPPONENT, total
        ),
    },
)


def _set_life(player: int, total: Amount) -> Effects:
    gap = terms.plus(total, terms.minus(measure(Measure.LIFE, player)))
    return when(
        gap, [Effect(Op.GAIN_LIFE, player, gap)], [Effect(Op.LOSE_LIFE, player, terms.minus(gap))]
    )


def _ending(context: Context, loser: int) -> Effects:
    if context.reading.ignored:
        # What was left out may have been its condition.
        raise Unsupported
    return [Effect(Op.LOSE_GAME, loser)]


@rule("action", "tap(s) <several>")
def tap(context: Context, several: Several) -> Effects:
    def untapped(ref: Ref) -> Ref:
        return (
            replace(ref, kind=intersect(ref.kind, that(no_status=Status.TAPPED)))
            if ref.setup
            else ref
        )

    return to_each(context, several, lambda ref: context.on(untapped(ref), Effect(Op.TAP)))


@rule("action", "tap any number of <kind> with total power <number> or more|greater")
def tap_for_power(context: Context, kind: Filters, power: Amount) -> Effects:
    untapped = intersect(kind, that(no_status=Status.TAPPED))
    return context.on(choice(untapped, power, EffectFlag.BY_POWER), Effect(Op.TAP))


@rule("action", "tap or untap <objects>")
def tap_or_untap(context: Context, ref: Ref) -> Effects:
    is_yours = terms.matching(ref.one, that(side=Side.YOURS))
    return when(is_yours, context.on(ref, Effect(Op.UNTAP)), context.on(ref, Effect(Op.TAP)))


rules(
    "action",
    {
        "untap(s) <several>": _on_objects(Effect(Op.UNTAP)),
        "transform <several>": _on_objects(Effect(Op.TRANSFORM)),
        "turn <several> face up": _on_objects(Effect(Op.TRANSFORM, how=EffectFlag.FACE_DOWN)),
        "exert <several>": _on_objects(
            stock.modify(
                Subject.SELF, traits=Trait.DOESNT_UNTAP, duration=Duration.THROUGH_ITS_TURN
            )
        ),
        "regenerate <several>": _on_objects(stock.counters(Subject.SELF, Counter.REGENERATION)),
    },
)


@rule("action", "choose(s) <several>")
def choose(context: Context, several: Several) -> Effects:
    if sum("target" not in objects.words for objects in several) > 1:
        raise Unsupported
    return to_each(context, several, context.on)


def _shares(total: int, most: int, largest: int) -> list[list[int]]:
    """Each way to split a total into at most so many parts, none above `largest`."""
    if not total:
        return [[]]
    firsts = range(min(total, largest), 0, -1) if most else ()
    return [[first, *rest] for first in firsts for rest in _shares(total - first, most - 1, first)]


def divided(
    context: Context, amount: Amount, count: tuple[int, int], kind: Filters, effect: Effect
) -> Effects:
    """Each split is a variant, as it is announced with the targets (CR 601.2d)."""
    most, total = min(count[1], TARGET_SLOTS - len(context.targets)), terms.constant_value(amount)
    if total is None or total > 7:
        parts = context.option(list(range(1, most + 1)))
        shares = [
            terms.combine(Measure.DIVIDE, terms.plus(amount, constant(at)), constant(parts))
            for at in reversed(range(parts))
        ]
    else:
        shares = list(map(constant, context.option(_shares(total, most, total))))
    targets = context.target(kind, len(shares), len(shares))
    if count[1] > 1 and not targets.plural:
        context.mention(replace(targets, plural=True))
    return [
        replace(effect, subject=ref.subject, amount=share)
        for ref, share in zip(targets.each(), shares, strict=True)
    ]


@rule("action", "gain(s) control of <objects> [<duration>]")
def gain_control(context: Context, ref: Ref, duration: int | None) -> Effects:
    duration = duration or context.duration
    effect = Effect(Op.GAIN_CONTROL, duration=duration)
    if duration == Duration.WHILE_SOURCE_STAYS:
        effect = Effect(Op.GAIN_CONTROL, how=EffectFlag.HELD)
    elif duration not in (Duration.FOREVER, Duration.THIS_TURN):
        raise Unsupported
    if context.actor != YOU:
        effect = replace(effect, agent=context.actor.one)
    if ref.subject == Subject.ALL:
        if {one.side for one in ref.kind} == {context.side_of(context.actor)}:
            # It speaks of what a player owns, which a filter takes for what they control.
            raise Unsupported
        ref = choice(ref.kind, stock.ALL_OF_THEM, EffectFlag.AT_RANDOM)
    return context.on(ref, effect)


@rule("action", "exchange control of <target> and <target>")
def exchange(context: Context, first: Ref, second: Ref) -> Effects:
    if (context.side_of(first), context.side_of(second)) != (Side.YOURS, Side.THEIRS):
        raise Unsupported
    are_there = terms.both(*(terms.matching(ref.one, terms.ANYTHING) for ref in (first, second)))
    given = Effect(Op.GAIN_CONTROL, first.one, agent=Subject.OPPONENT)
    return when(are_there, [given, Effect(Op.GAIN_CONTROL, second.one)])


@rule("action", "exchange control of two target <kind> @[that share a card type]")
def exchange_two(context: Context, kind: Filters, alike: str) -> Effects:
    """Two of the same player's would change nothing."""
    if alike and context.targets:
        raise Unsupported
    theirs = that(side=Side.THEIRS, relation=Relation.TYPED_AS_TARGET if alike else Relation.ANY)
    pair = (context.target(intersect(kind, demand)) for demand in (that(side=Side.YOURS), theirs))
    return exchange(context, *pair)


@rule("action", "attach <objects> to <objects>")
def attach(context: Context, attached: Phrase, bearer: Phrase) -> Effects:
    if attached.words[:4] == ["any", "number", "of", "target"]:
        # They take all the targets that are left.
        host, attachment = bearer(context), attached(context)
    else:
        attachment, host = attached(context), bearer(context)
    if attachment.setup and host.setup:
        raise Unsupported
    if host.subject == attachment.subject == Subject.SELF:
        # "It" is never what is being attached.
        host = context.recall(lambda ref: not ref.is_player and ref.subject != Subject.SELF)
    setup, attachment = context.take(attachment)
    if host.setup and attachment.subject == Subject.IT:
        raise Unsupported
    return setup + [
        effect
        for one in attachment.each()
        for effect in context.on(
            context.reach(host) if not host.setup else host, Effect(Op.ATTACH, agent=one.one)
        )
    ]


def on_spells(context: Context, ref: Ref, effect: Effect) -> Effects:
    if (
        ref.subject == Subject.ALL
        or ref.subject & CONTROLLER_OF
        or not any(one.zones & 1 << Zone.STACK for one in ref.kind)
    ):
        raise Unsupported
    return context.on(ref, effect)


rules(
    "action",
    {
        "counter <objects>": lambda context, ref: on_spells(
            context, ref, Effect(Op.COUNTER_SPELL, value=Zone.GRAVEYARD)
        ),
        "copy <objects>": lambda context, ref: on_spells(context, ref, Effect(Op.COPY_SPELL)),
        "copy <objects> and [you] may choose (new targets | a new target) for the copy": lambda context, ref: (
            on_spells(context, ref, Effect(Op.COPY_SPELL))
        ),
    },
)
rules(
    "destination_instead",
    {
        "exile it instead of putting it into its owner's graveyard": Zone.EXILE,
        "put it into its owner's hand instead of into that player's graveyard": Zone.HAND,
        "put it on top of its owner's library instead of into that player's graveyard": Zone.LIBRARY,
    },
)


def _without_flavour(row: Line) -> Line:
    first = row.sentences[0]
    return row.after(first.index("—") + 1) if "—" in first[:-1] else row


@rule("action", "roll a @(d20 | d12 | d10 | d8 | d6 | d4 | six-sided die)")
def roll(context: Context, die: str) -> Effects:
    sides = int(die[1:]) if die[1:].isdecimal() else 6
    effects = [
        Effect(Op.ROLL, amount=constant(sides)),
        Effect(Op.ANNOUNCE, Subject.YOU, value=Event.ROLLS),
    ]
    context.that_much, rows, context.rows = terms.X, context.rows, ()
    before = context.saved()
    for row in rows:
        bar = row.sentences[0].index("|") if "|" in row.sentences[0] else 0
        limits = [
            int(word)
            for part in row.sentences[0][:bar]
            for word in part.split("-")
            if word.isdecimal() and len(word) < 4
        ]
        if not limits:
            raise Unsupported
        high = sides if "+" in row.sentences[0][:bar] else limits[-1]
        is_in_range = terms.both(
            terms.at_least(terms.X, constant(limits[0])), terms.at_least(constant(high), terms.X)
        )
        context.go_back_to(before)
        effects += when(
            is_in_range, read_effects(context, _without_flavour(row.after(bar + 1)).sentences)
        )
    return effects


rules("action", {"flip a coin": lambda context: [Effect(Op.ROLL, amount=constant(2))]})
rules(
    "fact",
    {
        "you win the flip": terms.equal(terms.X, ONE),
        "you lose the flip": terms.equal(terms.X, constant(2)),
    },
)


@rule("clause", "it becomes @(day | night)")
def day_or_night(context: Context, time: str) -> Effects:
    return designations.becoming(time == "day")
