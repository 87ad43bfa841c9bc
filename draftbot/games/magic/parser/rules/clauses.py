"""Clauses and what joins them: subjects, "may", "if", "unless" and "for each". Each means effects."""

import re
from dataclasses import replace

from draftbot.games.magic.description import ONE, ZERO, Amount, Effect
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.branching import (
    can_be_done,
    fills_it,
    offer,
    reads_it,
    scaled,
    skip,
    when,
)
from draftbot.games.magic.parser.context import OPPONENT, YOU, Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.rules.references import controller_of, is_in
from draftbot.games.magic.parser.rules.selections import choice
from draftbot.games.magic.parser.text import MARK
from draftbot.games.magic.vocabulary import (
    IN_PLAY,
    Duration,
    EffectFlag,
    Op,
    Relation,
    Side,
    Subject,
    Zone,
)

_PRONOUNS = frozenset(("it", "its", "that", "them", "their", "those"))
_CHOOSING_KEYWORDS = frozenset(("forage", "blight", "collect", "investigate", "bolster"))

rules("and", {"(, and then | , then | , and | and then | and | then | ,)": None})
rules(
    "duration",
    {
        "(until end of turn | this turn | until end of combat | this combat)": Duration.THIS_TURN,
        "until your next turn": Duration.UNTIL_YOUR_TURN,
        "until the end of your next turn": Duration.THROUGH_YOUR_TURN,
        "until your next end step": Duration.UNTIL_YOUR_END_STEP,
        "for as long as (you control <this_word> | <this_word> remains on the battlefield)": Duration.WHILE_SOURCE_STAYS,
        "until <this_word> leaves the battlefield": Duration.WHILE_SOURCE_STAYS,
        "until <this_word> is cast from exile": Duration.UNTIL_SOURCE_MOVES,
        "for as long as (it | they | that card | those cards) remain(s) exiled": Duration.FOREVER,
    },
)
rules("this_word", {"~": None, "this <head>": None})
rules("next_clause", {"<and> <clause>": lambda context, conjunction, effects: effects})
rules("next_action", {"<and> <deed>": lambda context, conjunction, effects: effects})
rules(
    "next_inflected",
    {"<and> !( !<inflected> ) <deed>": lambda context, conjunction, effects: effects},
)


def _in_turn(context: Context, first: Effects, others: list[Effects]) -> Effects:
    return first + [effect for effects in others for effect in effects]


rule("clauses", "<clause> <next_clause>*")(_in_turn)
rule("deeds", "<deed> <next_action>*")(_in_turn)
rule("inflected_deeds", "<deed> <next_inflected>*")(_in_turn)


def _is_bare_keyword(phrase: Phrase) -> bool:
    """A keyword action that names no object."""
    verb, *others = phrase.words
    is_keyword = verb.startswith(MARK) or verb.removesuffix("s") in _CHOOSING_KEYWORDS
    return is_keyword and all(word.isdecimal() or word in ("x", "evidence") for word in others)


def tracked(context: Context, phrase: Phrase, factor: Phrase | None = None) -> Effects:
    """An action's effects, grown by its factor. Whatever overwrites "it" ends older pronouns."""
    before, context.possible = context.saved(), None
    effects: Effects = phrase(context)
    if _is_bare_keyword(phrase):
        known = len(before.mentions)
        implied = (replace(ref, is_implied=True) for ref in context.mentions[known:])
        context.mentions = (*context.mentions[:known], *implied)
    is_named = any(
        ref.subject == Subject.LOOKED_AT for ref in context.mentions[len(before.mentions) :]
    )
    if not is_named and any(one.op == Op.LOOK for one in effects):
        context.forget_looked_at()
    if factor is not None:
        after = context.saved()
        context.go_back_to(before)
        amount = factor(context)
        new = context.mentions[len(before.mentions) :]
        targeted = (ref for ref in new if ref.slots and ref not in after.mentions)
        context.restore(
            replace(after, targets=context.targets, counted=context.counted, bound=context.bound)
        )
        if "target" in factor.words and "target" not in phrase.words:
            context.mentions += tuple(targeted)
        effects = scaled(effects, amount)
        if context.that_much not in (None, before.that_much) and not reads_it(
            context.that_much or ONE
        ):
            context.that_much = terms.times(context.that_much or ONE, amount)
    if context.register == before.register and any(map(fills_it, effects)):
        context.register, context.affected = context.register + 1, None
    return effects


@rule("deed", "[also] <action> [<factor>]")
def deed(context: Context, action: Phrase, factor: Phrase | None) -> Effects:
    return tracked(context, action, factor)


@rule("deed", "<action> (twice | , then do it again)")
def twice(context: Context, action: Phrase) -> Effects:
    if "target" in action.words:
        raise Unsupported
    return tracked(context, action) + tracked(context, action)


@rule("deed", "<action> , rounded @(up | down)")
def rounded(context: Context, action: Phrase, way: str) -> Effects:
    with context.using(rounding=way):
        return tracked(context, action)


@rule("deed", "<action> <number> times")
def repeated(context: Context, action: Phrase, times: Amount) -> Effects:
    return scaled(tracked(context, action), times)


def attempt(context: Context, phrase: Phrase) -> tuple[Effects, Amount]:
    """Its effects, and whether the actor is able to do it."""
    effects: Effects = phrase(context)
    is_payment = context.is_cost or not {"pay", "pays"}.isdisjoint(phrase.words)
    return effects, context.possible or can_be_done(effects, context.actor.subject, is_payment)


@rule("deed", "<action> [,] or <deed>")
def one_or_other(context: Context, first: Phrase, second: Phrase) -> Effects:
    if context.is_cost:
        return tracked(context, context.option([first, second]))
    return either_way(context, first, second)


@rule("clauses", "@[you | they] choose one — <clauses> ; or <clauses>")
def one_of_two(context: Context, who: str, first: Phrase, second: Phrase) -> Effects:
    """As it resolves, and whether or not the choice can be carried out."""
    if who == "they" and context.actor == YOU:
        raise Unsupported
    before = context.saved()
    one = first(context)
    context.go_back_to(before)
    other = second(context)
    if context.targets != before.targets:
        raise Unsupported
    context.forget()
    return [Effect(Op.MAY, context.actor.one, value=len(one) + 1), *one, skip(len(other)), *other]


def either_way(context: Context, first: Phrase, second: Phrase) -> Effects:
    before = context.saved()
    one, one_possible = attempt(context, first)
    context.go_back_to(before)
    context.possible = None
    other, other_possible = attempt(context, second)
    if other and other[0].op == Op.PAY:
        one, other, one_possible, other_possible = other, one, other_possible, one_possible
    context.possible, context.did = terms.either(one_possible, other_possible), None
    asked = offer(context.actor.one, one_possible, one, other)
    if one and one[0].op == Op.PAY:
        # Whether mana can be paid shows only when it is asked for.
        context.possible = None
        return offer(
            context.actor.one, one_possible, one, offer(context.actor.one, other_possible, other)
        )
    return when(other_possible, asked, one)


@rule("action", "may <deeds>")
def may(context: Context, deeds: Phrase) -> Effects:
    before = context.saved()
    effects, possible = attempt(context, deeds)
    context.before_branch, context.possible = before, None
    if effects and effects[0].op == Op.PAY and effects[0].value:
        context.did = terms.DID
        return effects
    first = effects[0] if effects else None
    if first and len(effects) == 1 and first.op == Op.CHOOSE and first.how & EffectFlag.UP_TO:
        context.did = terms.DID
        return effects
    if (
        first
        and first.op == Op.CHOOSE
        and first.amount == ONE
        and all(one.subject == Subject.IT for one in effects[1:])
        and not any(one.zones & IN_PLAY for one in first.filters)
        and (first.filters[0].zones != terms.HAND or first.filters[0].side == Side.THEIRS)
    ):
        # Choosing nothing is declining, which lets a pilot see the cards before it decides.
        context.did = terms.DID
        return [replace(first, how=first.how | EffectFlag.UP_TO), *effects[1:]]
    context.offered = context.register
    return offer(context.actor.one, possible, effects)


def by_each(context: Context, players: Ref, deeds: Phrase) -> Effects:
    if not players.is_player or players.setup:
        raise Unsupported
    effects: Effects = []
    # The engine remembers only what the last player did.
    is_asked_of_you = re.search(r"\. If you \w+ed [^.]* this way", deeds.sentence.source)
    for at, player in enumerate(players.each()[:: -1 if is_asked_of_you else 1]):
        targets = context.targets
        with context.using(actor=player if player != YOU or not players.plural else replace(YOU)):
            if players.plural:
                context.mention(context.actor)
            effects += deeds(context)
        if at and context.targets != targets:
            raise Unsupported
    if players.plural and not (is_asked_of_you and players.subject == Subject.ALL):
        context.lose_track()
    if players.plural and any(one.op in (Op.MILL, Op.LOOK) for one in effects):
        context.forget_looked_at()
    return effects


rules("clause", {"<deed>": lambda context, effects: effects})


@rule("clause", "they <deeds>")
def they_do(context: Context, deeds: Phrase) -> Effects:
    return by_each(context, context.recall(lambda ref: ref.is_player and ref is not YOU), deeds)


@rule("clause", "<player> [then] <inflected_deeds>")
def player_does(context: Context, players: Ref, deeds: Phrase) -> Effects:
    return by_each(context, players, deeds)


@rule("clause", "each @(opponent | player) <relative> <inflected_deeds>")
def those_who(context: Context, whom: str, holds: Phrase, deeds: Phrase) -> Effects:
    effects: Effects = []
    for player in (OPPONENT,) if whom == "opponent" else (replace(YOU), OPPONENT):
        with context.using(actor=player):
            effects += when(holds(context), by_each(context, player, deeds))
    return effects


@rule("action", "have <player> <deeds>")
def have_player(context: Context, players: Ref, deeds: Phrase) -> Effects:
    return by_each(context, players, deeds)


def conditionally(context: Context, holds: Amount, clauses: Phrase) -> Effects:
    if holds == ZERO:
        context.settled = False
        return []
    before = context.saved()
    effects: Effects = clauses(context)
    context.before_branch, context.settled = before, True if holds == ONE else None
    looked_at = [ref for ref in before.mentions[-1:] if ref.subject == Subject.LOOKED_AT]
    context.mentions += tuple(looked_at)
    return when(holds, effects)


@rule("clauses", "(if | as long as) <condition> , <clauses>", "during <period> , <clauses>")
def if_then(context: Context, holds: Amount, clauses: Phrase) -> Effects:
    return conditionally(context, holds, clauses)


@rule("next_clause", "<and> if <condition> , <clauses>")
def and_if_then(context: Context, conjunction: None, holds: Amount, clauses: Phrase) -> Effects:
    return conditionally(context, holds, clauses)


def _provided(context: Context, clauses: Phrase, condition: Phrase, is_wanted: bool) -> Effects:
    before = context.saved()
    effects: Effects = clauses(context)
    after = context.saved()
    context.go_back_to(before)
    holds = condition(context)
    holds = holds if is_wanted else terms.negated(holds)
    if any(one.op == Op.ALLOW_PLAY and not one.how & EffectFlag.AT_ONCE for one in effects):
        # It would have to be asked each time that the card might be played.
        raise Unsupported
    kept = replace(after, targets=context.targets, bound=context.bound) if holds != ZERO else before
    context.restore(replace(kept, at_casting=context.at_casting))
    context.before_branch, context.settled = before, {ONE: True, ZERO: False}.get(holds)
    return when(holds, effects)


@rule("clauses", "<clause> (if | as long as | while) <condition>", "<clause> during <period>")
def then_if(context: Context, clause: Phrase, condition: Phrase) -> Effects:
    return _provided(context, clause, condition, True)


@rule("clauses", "<clause> unless <condition>")
def unless(context: Context, clause: Phrase, condition: Phrase) -> Effects:
    return _provided(context, clause, condition, False)


@rule("clauses", "<clause> unless <player> <deeds>")
def unless_paid(context: Context, clause: Phrase, player: Phrase, deeds: Phrase) -> Effects:
    before = context.saved()
    effects: Effects = clause(context)
    context.go_back_to(before)
    payer: Ref = player(context)
    with context.using(actor=payer):
        payment, possible = attempt(context, deeds)
    is_mana = bool(payment) and payment[0].op == Op.PAY
    is_remembered = is_mana and not any(one.op in (Op.CHOOSE, Op.MAY) for one in effects)
    context.did, context.register = terms.DID if is_remembered else None, context.register + 1
    if payment and payment[0].op == Op.PAY and payment[0].value:
        return payment + when(terms.negated(terms.DID), effects)
    return offer(payer.one, possible, payment, effects)


@rule("next_clause", "<and> <clause> unless <player> <deeds>")
def and_unless_paid(
    context: Context, conjunction: None, clause: Phrase, player: Phrase, deeds: Phrase
) -> Effects:
    return unless_paid(context, clause, player, deeds)


@rule("next_clause", "<and> <clause> @(if | unless) <condition>")
def and_then_if(
    context: Context, conjunction: None, clause: Phrase, word: str, condition: Phrase
) -> Effects:
    return _provided(context, clause, condition, word == "if")


@rule("clauses", "<duration> , <clauses>")
def for_a_time(context: Context, duration: int, clauses: Phrase) -> Effects:
    with context.using(duration=duration, has_duration=True):
        effects: Effects = clauses(context)
    return effects


@rule("clauses", "for each opponent , <clauses>")
def for_each_opponent(context: Context, clauses: Phrase) -> Effects:
    context.mention(OPPONENT)
    effects: Effects = clauses(context)
    return effects


@rule("clauses", "for each player , <clauses>")
def for_each_player(context: Context, clauses: Phrase) -> Effects:
    effects: Effects = []
    for player in (OPPONENT, replace(YOU, narrowed=True)):
        context.mention(player)
        effects += clauses(context)
    context.lose_track()
    return effects


@rule("clauses", "for each <countable> , <clause>")
def for_each(context: Context, factor: Amount, clause: Phrase) -> Effects:
    if not _PRONOUNS.isdisjoint(clause.words):
        raise Unsupported
    return scaled(clause(context), factor)


@rule("opponents_deeds", "<inflected_deeds>")
def opponents_deeds(context: Context, deeds: Phrase) -> Effects:
    return by_each(context, OPPONENT, deeds)


@rule("clause", "the exiled card's owner <inflected_deeds>")
def owner_of_exiled(context: Context, deeds: Phrase) -> Effects:
    """Of the card that another of its abilities exiled."""
    if any(is_in(ref, Zone.EXILE) for ref in context.mentions):
        raise Unsupported
    exiled = terms.that(zones=1 << Zone.EXILE, relation=Relation.LINKED)
    finding, card = context.take(choice(exiled, ONE, EffectFlag.AT_RANDOM))
    return finding + when(terms.DID, by_each(context, controller_of(context, card), deeds))
