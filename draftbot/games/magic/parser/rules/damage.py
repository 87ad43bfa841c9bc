"""Dealing damage, fighting, preventing damage, and exiling what would die."""

from collections.abc import Callable
from dataclasses import replace

from draftbot.games.magic.description import ONE, Amount, Effect, Filters
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import when
from draftbot.games.magic.parser.context import OPPONENT, YOU, Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.program import Program
from draftbot.games.magic.parser.rules.actions import divided, to_each
from draftbot.games.magic.parser.rules.amounts import excess_damage
from draftbot.games.magic.parser.rules.predicates import change, said_of
from draftbot.games.magic.parser.rules.references import Several
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    IN_PLAY,
    Duration,
    Op,
    RareTrait,
    Subject,
    Trait,
)


def _dealer(context: Context) -> int:
    """A spell's delayed trigger deals its damage itself."""
    if (
        context.remembered
        and context.remembered[0].subject == Subject.SELF
        and context.actor.subject == Subject.EVENT
    ):
        context.remembered.clear()
        return Subject.SELF
    if context.actor.is_player:
        raise Unsupported
    return context.actor.one


def damage(context: Context, amount: Amount, victim: Ref, dealer: int) -> Effects:
    if victim.subject == Subject.ALL and any(
        one.zones & ~(IN_PLAY | terms.PLAYERS) for one in victim.kind
    ):
        raise Unsupported
    effects = context.on(victim, Effect(Op.DAMAGE, amount=amount, agent=dealer))
    context.last_damage, context.that_much = (context.actor, replace(victim, setup=())), amount
    return effects


rules(
    "damage",
    {
        "[<number>] damage": lambda context, amount: amount or ONE,
        "damage equal to <quantity>": lambda context, amount: amount,
    },
)
rules("blow", {"<damage> to <several>": lambda context, amount, several: (amount, several)})


@rule("predicate", "deal(s) <blow:and>")
def deals(context: Context, blows: list[Phrase]) -> Effects:
    effects, dealer = [], _dealer(context)
    for blow in blows:
        amount, several = blow(context)
        for victim in several:
            if victim.words == ["it"]:
                # The dealer would be "itself".
                ref = context.recall(lambda one: one.subject != dealer and not one.is_player)
            else:
                ref = victim(context)
            effects += damage(context, amount, ref, dealer)
    return effects


@rule("predicate", "deal(s) <number> damage")
def deals_more(context: Context, amount: Amount) -> Effects:
    if context.last_damage is None:
        raise Unsupported
    return damage(context, amount, context.last_damage[1], _dealer(context))


@rule(
    "predicate",
    "deal(s) <damage> divided as you choose among <target_count> (<any_targets> | <target_kind>)",
)
def deals_divided(
    context: Context, amount: Amount, count: tuple[int, int], kind: Filters
) -> Effects:
    return divided(context, amount, count, kind, Effect(Op.DAMAGE, agent=_dealer(context)))


@rule("clause", "(a | each) <kind> dealt damage this way <predicates>")
def damaged_one(context: Context, kind: Filters, said: Phrase) -> Effects:
    if context.last_damage is None:
        raise Unsupported
    victims = context.last_damage[1]
    return said_of(
        context,
        replace(
            victims,
            kind=terms.intersect(victims.kind, kind) if victims.subject == Subject.ALL else kind,
            narrowed=True,
        ),
        said,
    )


rules("any_targets", {"targets": terms.ANY_TARGET})
rules("target_kind", {"target <kind>": lambda context, kind: kind})
rules("its", {"their": lambda context: context.actor})


def _fight_each_other(context: Context) -> Effects:
    if len(pair := context.actor.each()) != 2:
        raise Unsupported
    return stock.fight(pair[0].one, pair[1].one)


rules(
    "predicate",
    {
        "fight(s) <objects>": lambda context, foe: stock.fight(context.actor.one, foe.one),
        "fight each other": _fight_each_other,
    },
)


def _shield(context: Context, ref: Ref, traits: int, duration: int | None) -> Effects:
    with context.using(duration=duration or context.duration):
        setup, ref = context.take(ref)
        with context.using(actor=ref):
            return setup + change(context, traits=traits)


_SHIELDS = {
    ("", "to"): Trait.SHIELDED,
    ("combat", "to"): RareTrait.SHIELDED_IN_COMBAT,
    ("", "by"): RareTrait.HARMLESS | RareTrait.HARMLESS_IN_COMBAT,
    ("combat", "by"): RareTrait.HARMLESS_IN_COMBAT,
    ("combat", "to and dealt by"): RareTrait.SHIELDED_IN_COMBAT | RareTrait.HARMLESS_IN_COMBAT,
    ("", "to and dealt by"): Trait.SHIELDED | RareTrait.HARMLESS | RareTrait.HARMLESS_IN_COMBAT,
}


@rule(
    "action",
    "prevent all @[combat] damage that would be dealt [<duration>] @(to and dealt by | to | by) <several> [<duration>]",
)
def prevent(
    context: Context,
    combat: str,
    early: int | None,
    way: str,
    several: Several,
    duration: int | None,
) -> Effects:
    return to_each(
        context,
        several,
        lambda ref: _shield(context, ref, _SHIELDS[combat, way], duration or early),
    )


@rule("action", "prevent all combat damage that would be dealt this turn")
def fog(context: Context) -> Effects:
    return _shield(
        context,
        Ref(Subject.ALL, terms.creatures()),
        RareTrait.HARMLESS_IN_COMBAT,
        Duration.THIS_TURN,
    )


@rule(
    "clauses",
    "if (<it> | <some>) would (die | be put into a graveyard from anywhere) [<duration>] , exile (it | that card | that creature) instead",
)
def exiled_on_death(context: Context, ref: Ref, duration: int | None) -> Effects:
    ref = Ref(Subject.ALL, ref.kind) if ref.setup else ref
    if not all(one.zones & IN_PLAY for one in ref.kind):
        raise Unsupported
    return _shield(context, ref, Trait.EXILED_ON_DEATH, duration)


@rule(
    "clauses",
    "if a|an <kind> dealt damage (this way | by ~) would die this turn , exile it instead",
)
def exiled_if_damaged(context: Context, kind: Filters) -> Effects:
    if context.last_damage is None:
        raise Unsupported
    return _shield(context, context.last_damage[1], Trait.EXILED_ON_DEATH, Duration.THIS_TURN)


@rule(
    "clauses",
    "if (that | the) (creature or planeswalker | permanent) would die this turn , exile it instead",
)
def exiled_if_it_dies(context: Context) -> Effects:
    return exiled_if_damaged(context, ())


@rule(
    "clauses", "if <it> would leave the battlefield , exile it instead of putting it anywhere else"
)
def exiled_on_leaving(context: Context, ref: Ref) -> Effects:
    return _shield(context, ref, Trait.EXILED_ON_DEATH | RareTrait.EXILED_ON_LEAVING, None)


@rule("step", "excess damage is dealt to that creature's controller instead")
def spilling_over(context: Context) -> Callable[[Program], None]:
    """The creature keeps the excess too, which changes nothing."""

    def read(program: Program) -> None:
        if context.last_damage is None or not program.previous:
            raise Unsupported
        victim = context.last_damage[1].one | CONTROLLER_OF
        program.add([Effect(Op.DAMAGE, victim, excess_damage(context))], context.saved())

    return read


@rule("predicate", "deal(s) damage to each player equal to <quantity>")
def deals_to_each_player(context: Context, amount: Phrase) -> Effects:
    dealer, effects = _dealer(context), Effects()
    for player in (OPPONENT, replace(YOU, narrowed=True)):
        context.mention(player)
        effects += damage(context, amount(context), player, dealer)
    context.that_much = context.last_damage = None
    return effects


@rule("predicate", "deal(s) <damage> to each @(opponent | player) <relative>")
def deals_to_those_who(context: Context, amount: Amount, whom: str, holds: Phrase) -> Effects:
    dealer, effects = _dealer(context), Effects()
    for player in (OPPONENT,) if whom == "opponent" else (OPPONENT, YOU):
        with context.using(actor=player):
            is_hit = holds(context)
        effects += when(is_hit, damage(context, amount, player, dealer))
    context.that_much = context.last_damage = None
    return effects
