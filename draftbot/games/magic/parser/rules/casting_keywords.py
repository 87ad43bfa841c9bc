"""Keywords that give another way to cast a card, such as flashback and morph."""

import re
from collections.abc import Callable
from dataclasses import replace

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.description import (
    ONE,
    Ability,
    Amount,
    Definition,
    Effect,
)
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import can_be_done
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.lines import read_text
from draftbot.games.magic.parser.parts import Cost, CostReader, Parts, Way, having
from draftbot.games.magic.parser.printed import color_traits
from draftbot.games.magic.parser.rules.casting import (
    IS_SET_ASIDE,
    harmonizing,
    printed_cost,
    with_each,
    without_brackets,
)
from draftbot.games.magic.parser.rules.keywords import BY_ALTERNATIVE, words_of_part
from draftbot.games.magic.parser.terms import constant, that
from draftbot.games.magic.vocabulary import (
    Duration,
    EffectFlag,
    Event,
    Kind,
    Measure,
    Op,
    Rule,
    Side,
    Status,
    Step,
    Subject,
    Zone,
)


def _another_way(
    zone: int = Zone.HAND,
    rules_: int = 0,
    also: CostReader = lambda context: Cost(),
    *abilities: Ability,
    **details: object,
) -> Callable[..., Parts]:
    def meaning(context: Context, cost: Phrase | None = None) -> Parts:
        def read(each: Context) -> Cost:
            return (cost or printed_cost)(each) + also(each)

        context.fresh(paid=frozenset()).variants(read, "")
        return Parts(ways=(Way(read, zone, rules_, **details),), abilities=abilities)  # type: ignore[arg-type]

    return meaning


def _slipping_in(context: Context) -> Cost:
    unblocked = that(
        zones=terms.BATTLEFIELD,
        side=Side.YOURS,
        all_status=Status.ATTACKING,
        no_status=Status.BLOCKED,
    )
    effects = (Effect(Op.CHOOSE, Subject.YOU, filters=unblocked), stock.move(Subject.IT, Zone.HAND))
    return Cost(
        possible=terms.equal(terms.measure(Measure.STEP), constant(Step.BLOCKERS)), effects=effects
    )


def _delving(context: Context) -> Cost:
    cost = parse_cost(context.face.mana_cost)
    count = context.option(list(range(cost.value - len(cost.pips) + 1)))
    exiling = (
        Effect(Op.CHOOSE, Subject.YOU, constant(count), filters=terms.cards_in(Zone.GRAVEYARD)),
        stock.move(Subject.IT, Zone.EXILE),
    )
    return Cost(effects=exiling, discount=constant(count)) if count else Cost()


def _only(condition: Amount) -> CostReader:
    return lambda context: Cost(possible=condition)


_AMONG_ATTACKERS = EffectFlag.TAPPED | EffectFlag.ATTACKING
_USED = terms.has_status(Status.ALTERNATIVE)
_NOTHING_MORE = _only(ONE)
_WARP_AWAY = replace(
    stock.trigger(
        Event.END_STEP,
        (),
        stock.move(Subject.SELF, Zone.EXILE),
        Effect(Op.ALLOW_PLAY, Subject.IT, how=EffectFlag.LATER),
    ),
    condition=_USED,
)
_MADNESS = replace(
    stock.trigger(
        Event.IS_DISCARDED,
        terms.THIS,
        Effect(Op.ALLOW_PLAY, how=EffectFlag.AT_ONCE | EffectFlag.OWN_WAY),
    ),
    zone=Zone.HAND,
)
_FORETELL = Ability(
    Kind.ACTIVATED,
    (
        stock.COSTS_PAID,
        stock.move(Subject.SELF, Zone.EXILE),
        Effect(Op.ALLOW_PLAY, how=EffectFlag.OWN_WAY),
    ),
    mana="{2}",
    zone=Zone.HAND,
    rules=Rule.NO_STACK,
)
_RECAST = EffectFlag.AS_COPY | EffectFlag.FREE | EffectFlag.AT_ONCE
_PARADIGM = stock.delayed(
    stock.trigger(
        Event.FIRST_MAIN,
        terms.player(Side.YOURS),
        Effect(Op.ALLOW_PLAY, Subject.EVENT, how=_RECAST, duration=Duration.THIS_TURN),
        rules=Rule.REMEMBERS,
    )
)

rules(
    "keyword",
    {
        "flashback <keyword_cost>": _another_way(Zone.GRAVEYARD, Rule.EXILE_AFTER),
        "harmonize <keyword_cost>": _another_way(Zone.GRAVEYARD, Rule.EXILE_AFTER, harmonizing),
        "escape <keyword_cost>": _another_way(Zone.GRAVEYARD),
        "mayhem [<keyword_cost>]": _another_way(
            Zone.GRAVEYARD, 0, _only(terms.happened(Event.IS_DISCARDED, terms.THIS))
        ),
        "madness <keyword_cost>": _another_way(
            Zone.GRAVEYARD, 0, _only(terms.has_status(Status.OFFERED)), _MADNESS
        ),
        "disturb <keyword_cost>": _another_way(Zone.GRAVEYARD, is_transformed=True),
        "sneak <keyword_cost>": _another_way(
            Zone.HAND, Rule.INSTANT_SPEED, _slipping_in, arrival=_AMONG_ATTACKERS
        ),
        "warp <keyword_cost>": _another_way(Zone.HAND, 0, _NOTHING_MORE, _WARP_AWAY),
        "foretell <keyword_cost>": _another_way(
            Zone.EXILE,
            0,
            _only(IS_SET_ASIDE),
            _FORETELL,
        ),
        "cleave <keyword_cost>": _another_way(rewrite=without_brackets),
        "overload <keyword_cost>": _another_way(rewrite=with_each),
        "aftermath": Parts(),
        "delve": Parts(extra_costs=(_delving,)),
        "paradigm": Parts(
            casting_rules=Rule.EXILE_AFTER,
            afterwards=(
                (stock.IS_FIRST_OF_ITS_NAME, (stock.move(Subject.SELF, Zone.EXILE), _PARADIGM)),
            ),
        ),
    },
)


@rule("keyword", "plot <mana>")
def plot(context: Context, mana: str) -> Parts:
    waiting = Effect(Op.ALLOW_PLAY, how=EffectFlag.FREE | EffectFlag.LATER)
    effects = (
        stock.COSTS_PAID,
        stock.move(Subject.SELF, Zone.EXILE),
        waiting,
        Effect(Op.ANNOUNCE, value=Event.IS_PLOTTED),
    )
    return having(Ability(Kind.ACTIVATED, effects, mana=mana, zone=Zone.HAND, rules=Rule.NO_STACK))


@rule("keyword", "[commander] ninjutsu <mana>")
def ninjutsu(context: Context, mana: str) -> Parts:
    cost = _slipping_in(context)
    effects = (
        *cost.effects,
        stock.COSTS_PAID,
        stock.move(Subject.SELF, Zone.BATTLEFIELD, _AMONG_ATTACKERS),
    )
    possible = terms.both(cost.possible, can_be_done(list(cost.effects), Subject.YOU, True))
    return having(
        Ability(Kind.ACTIVATED, effects, (), mana, Zone.HAND, Rule.INSTANT_SPEED, possible)
    )


@rule("keyword", "@(morph | megamorph | disguise) <keyword_cost>")
def morph(context: Context, name: str, cost: Phrase) -> Parts:
    context.fresh().variants(cost, "")
    grows = (
        read_text(context, "When this creature is turned face up, put a +1/+1 counter on it.")
        if name == "megamorph"
        else Parts()
    )
    return grows + Parts(
        face_down=((cost, EffectFlag.FACE_DOWN | (EffectFlag.WARDED if name == "disguise" else 0)),)
    )


@rule("keyword", "impending <number> <keyword_cost>")
def impending(context: Context, count: Phrase, cost: Phrase) -> Parts:
    waiting = "its other cost was paid and it has a time counter on it"
    return read_text(
        context,
        f"You may cast this spell for {words_of_part(cost, '')}.\nThis permanent enters with {count.text} time counters on it {BY_ALTERNATIVE}.\n"
        f"This permanent isn't a creature as long as {waiting}.\nAt the beginning of your end step, if {waiting}, remove a time counter from it.",
    )


@rule("keyword", "prototype <mana> — <size>")
def prototype(context: Context, mana: str, size: str) -> Parts:
    if "X" in size:
        raise Unsupported
    cost, (power, toughness) = parse_cost(mana), map(int, size.split("/"))

    def smaller(card: Definition) -> Definition:
        return replace(
            card,
            traits=card.traits | color_traits(cost.colors),
            mana_value=cost.value,
            power=power,
            toughness=toughness,
        )

    return Parts(ways=(Way(lambda each: Cost(mana), face=smaller),))


@rule("standing", "you may cast <this_card> with different mana cost , color , and size")
def in_another_size(context: Context, this: None) -> Parts:
    """The keyword's arguments give them."""
    given = re.fullmatch(r"(\S+) — (\d{1,3}/\d{1,3})", context.keyword_arguments)
    if given is None:
        raise Unsupported
    return prototype(context, *given.groups())


rules("standing", {"it keeps its abilities and types": Parts()})


rules(
    "standing",
    {
        "each card you exile from your graveyard while casting this spell pays for {1}": Parts(
            extra_costs=(_delving,)
        )
    },
)
