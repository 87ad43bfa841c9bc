"""What happens in place of something else: more or less damage, life, counters or tokens."""

from dataclasses import replace

from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.parts import Parts, having
from draftbot.games.magic.parser.rules.references import Several
from draftbot.games.magic.parser.rules.triggers import Watched
from draftbot.games.magic.parser.terms import EVENT_AMOUNT, NONCOMBAT, constant, that
from draftbot.games.magic.vocabulary import (
    PERMANENT_TYPES,
    Duration,
    Event,
    Kind,
    Op,
    RareTrait,
    Side,
    Subject,
    Trait,
)


def _on_you(traits: int) -> Parts:
    return having(Ability(Kind.STATIC, (stock.modify(Subject.YOU, traits=traits),)))


def _on_all(traits: int, filters: Filters) -> Parts:
    change = replace(stock.modify(Subject.ALL, traits=traits), filters=filters)
    return having(Ability(Kind.STATIC, (change,)))


rules(
    "standing",
    {
        "if you would gain life , you gain that much life plus 1 instead": _on_you(RareTrait.GAINS_ONE_MORE),
        "if you would gain life , you gain twice that much life instead": _on_you(RareTrait.GAINS_DOUBLE),
        "(if an effect would create one or more tokens under your control , it creates twice that many of those tokens | if one or more tokens would be created under your control , twice that many of those tokens are created) instead": _on_you(RareTrait.DOUBLES_TOKENS),
        "if one or more tokens would be created , twice that many of those tokens are created instead": _on_all(RareTrait.DOUBLES_TOKENS, terms.player()),
        "if one or more +1/+1 counters would be put on a|an <kind> , that many plus one +1/+1 counters are put on (it | that creature|permanent) instead": lambda context, kind: _on_all(RareTrait.GETS_ONE_MORE_COUNTER, kind),
        "if you would put one or more +1/+1 counters on a|an <kind> , put that many plus one +1/+1 counters on it instead": lambda context, kind: _on_all(RareTrait.GETS_ONE_MORE_COUNTER, kind),
        "if one or more +1/+1 counters would be put on a|an <kind> , twice that many +1/+1 counters are put on (it | that creature|permanent) instead": lambda context, kind: _on_all(RareTrait.GETS_DOUBLE_COUNTERS, kind),
        "if (a triggered ability | an ability) of <watched> triggers , (it | that ability) triggers an additional time": lambda context, watched: _on_all(RareTrait.TRIGGERS_TWICE, watched.filters),
        "damage can't be prevented": _on_all(RareTrait.UNPREVENTABLE, terms.player()),
    },
)  # fmt: skip


rules(
    "more_counters",
    {
        "that many plus one": (RareTrait.GETS_ONE_MORE_OF_ANY),
        "twice that many": RareTrait.GETS_DOUBLE_OF_ANY,
    },
)
_THEM = "(of each of those kinds of counters | of those counters)"
_IT = "(it | that creature|permanent|artifact)"


@rule(
    "standing",
    f"if one or more counters would be put on a|an <kind> , <more_counters> {_THEM} are put on {_IT} instead",
    f"if (you | an effect) would put one or more counters on a|an <kind> , [it] put(s) <more_counters> {_THEM} on {_IT} instead",
)
def more_counters(context: Context, kind: Filters, trait: int) -> Parts:
    if not all(one.side for one in kind):
        raise Unsupported
    return _on_all(trait, kind)


rules(
    "standing",
    {"if you would draw a card , draw two cards instead": _on_you(RareTrait.DRAWS_DOUBLE)},
)
rules(
    "cause",
    {
        "a|an <kind> dying": lambda context, kind: (Event.DIES, kind),
        "a|an <kind> attacking": lambda context, kind: (Event.ATTACKS, kind),
        "a|an <kind> entering [the battlefield]": lambda context, kind: (Event.ENTERS, kind),
        "you gaining life": (Event.GAINS_LIFE, terms.player(Side.YOURS)),
    },
)


@rule(
    "standing",
    "if <cause> causes a triggered ability of a permanent you control to trigger , that ability triggers an additional time",
)
def echo(context: Context, cause: tuple[int, Filters]) -> Parts:
    return having(Ability(Kind.ECHO, event=cause[0], filters=cause[1]))


@rule("clause", "damage can't be prevented this turn")
def unpreventable(context: Context) -> Effects:
    change = stock.modify(Subject.ALL, traits=RareTrait.UNPREVENTABLE, duration=Duration.THIS_TURN)
    return [replace(change, filters=terms.player())]


def damage_change(sources: Filters, victims: Filters, amount: Amount, holds: Amount) -> Ability:
    change = Effect(Op.DAMAGE, Subject.ALL, amount, filters=victims)
    return Ability(Kind.DAMAGE_CHANGE, (change,), filters=terms.anywhere(sources), condition=holds)


def _fixed(context: Context, ref: Ref) -> Filters:
    """For what a lasting rule is about, which it has to find again each time."""
    known = {Subject.SELF: terms.THIS, Subject.HOST: terms.HOST}
    if ref.subject in (Subject.YOU, Subject.OPPONENT, Subject.ALL) or ref.setup:
        return ref.kind
    if ref.subject not in known:
        raise Unsupported
    return known[Subject(ref.subject)]


def _victims(context: Context, several: Several) -> Filters:
    return tuple(one for objects in several for one in _fixed(context, objects(context)))


rules("damage_sort", {"damage": ONE, "noncombat damage": NONCOMBAT, "combat damage": terms.negated(NONCOMBAT)})  # fmt: skip
rules(
    "victims",
    {
        "a permanent or player": (*terms.ANY_PERMANENT, *terms.player()),
        "an opponent or a permanent an opponent controls": (*that(side=Side.THEIRS), *terms.player(Side.THEIRS)),
        "you or a permanent you control": (*that(side=Side.YOURS), *terms.player(Side.YOURS)),
        "<several>": _victims,
    },
)  # fmt: skip
rules(
    "changed_damage",
    {
        "it deals (double that | twice that much) damage": terms.times(constant(2), EVENT_AMOUNT),
        "it deals triple that damage": terms.times(constant(3), EVENT_AMOUNT),
        "it deals that much damage plus [an amount of damage equal to] <quantity>": lambda context, more: terms.plus(EVENT_AMOUNT, more),
        "prevent that damage": ZERO,
        "prevent <number> of that damage": lambda context, less: terms.plus(EVENT_AMOUNT, terms.minus(less)),
    },
)  # fmt: skip


@rule(
    "standing",
    "if <watched> would deal <damage_sort> [to <victims>] [while <condition>] , [instead] <changed_damage> [to that (permanent or player | player or permanent | player)] [instead] [, where x is <quantity>]",
)
def changed_damage(
    context: Context,
    sources: Watched,
    sort: Amount,
    victims: Filters | None,
    holds: Amount | None,
    amount: Phrase,
    x: Phrase | None,
) -> Parts:
    with context.using(x=x):
        changed = amount(context)
    return having(
        damage_change(sources.filters, victims or (), changed, terms.both(sort, holds or ONE))
    )


@rule("standing", "double all damage [that] (<it> | <all>) would deal")
def doubled(context: Context, sources: Ref) -> Parts:
    twice = terms.times(constant(2), EVENT_AMOUNT)
    return having(damage_change(_fixed(context, sources), (), twice, ONE))


@rule("standing", "prevent all noncombat damage that would be dealt to <victims>")
def no_other_damage(context: Context, victims: Filters) -> Parts:
    return having(damage_change((), victims, ZERO, NONCOMBAT))


@rule("action", "prevent all <damage_sort> that would be dealt to <victims> this turn by <kind>")
def shield_from(context: Context, sort: Amount, victims: Filters, sources: Filters) -> Effects:
    return stock.for_a_time(Duration.THIS_TURN, damage_change(sources, victims, ZERO, sort))


@rule("action", "prevent all <damage_sort> that <kind> would deal [to <victims>] this turn")
def disarm(context: Context, sort: Amount, sources: Filters, victims: Filters | None) -> Effects:
    return shield_from(context, sort, victims or (), sources)


@rule(
    "standing",
    "if <damage_sort> would be dealt to <victims> , !it <changed_damage>",
)
def lessened(context: Context, sort: Amount, victims: Filters, amount: Amount) -> Parts:
    return having(damage_change((), victims, amount, sort))


@rule(
    "standing",
    "if a card @[or token] would be put into @(your | an opponent's | a) graveyard from anywhere , (exile it instead | instead exile it)",
)
def never_buried(context: Context, tokens: str, whose: str) -> Parts:
    side = {"your": Side.YOURS, "a": Side.EITHER}.get(whose, Side.THEIRS)
    parts = _on_all(RareTrait.EXILES_BURIED, terms.player(side))
    return (
        parts
        + _on_all(
            Trait.EXILED_ON_DEATH,
            that(side=side, all_traits=Trait.TOKEN, any_traits=PERMANENT_TYPES),
        )
        if tokens
        else parts
    )
