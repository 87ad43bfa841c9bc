"""Whole sentences, and how they lean on the one before: "if you do", "otherwise", "instead"."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Effect
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.branching import (
    BRANCHES,
    extended,
    open_branches,
    reads_it,
    spliced,
    when,
    with_otherwise,
)
from draftbot.games.magic.parser.context import Context, Effects, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.printed import KEYWORD_TRAITS
from draftbot.games.magic.parser.program import Program, read_effects, spelled_out
from draftbot.games.magic.parser.sanity import check_effects
from draftbot.games.magic.parser.text import Sentence
from draftbot.games.magic.vocabulary import EffectFlag, Kind, Measure, Op, Subject, Zone

Step = Callable[[Program], None]
_GOING_ON = frozenset(("it", "untap", "they", "otherwise"))
_BROUGHT_ABOUT = {
    "exile": ("play it", "play them", "that card", "those cards", "other card"),
    "create": ("sacrifice it", "sacrifice them", "that token", "those tokens"),
    "may": ("if you do",),
}


def _sentence(*wordings: str) -> Callable[[Callable[..., None]], None]:
    """The function gets the program after the context, and every part as a `Phrase`."""

    def register(read: Callable[..., None]) -> None:
        def meaning(context: Context, a: Phrase = None, b: Phrase = None, c: Phrase = None) -> Step:  # type: ignore[assignment]
            count = read.__code__.co_argcount - 2
            return lambda program: read(context, program, *(a, b, c)[:count])

        rules("step", dict.fromkeys(wordings, meaning))

    return register


@rule("sentence", "[then] <step> [, where x is <quantity>]")
def sentence(context: Context, step: Phrase, x: Phrase | None) -> Step:
    context.x = x or context.x
    return partial(_take_step, context, step)


def _take_step(context: Context, step: Phrase, program: Program) -> None:
    """Whether a reading has a meaning shows only once it meets the sentences before it."""
    before, kept = context.saved(), program.saved()
    try:
        replace(step, rival=None)(context)(program)
    except Unsupported:
        if step.rival is None:
            raise
        context.restore(before)
        program.restore(kept)
        _take_step(context, step.rival, program)


def _goes_on(delayed: Phrase, following: Sentence) -> bool:
    """Whether it speaks of what only the delayed trigger brings about."""
    if following[0] in _GOING_ON:
        return True
    words = f" {' '.join(following)} "
    return following[0] not in ("when", "whenever") and any(
        verb in delayed.words and any(f" {pronoun} " in words for pronoun in pronouns)
        for verb, pronouns in _BROUGHT_ABOUT.items()
    )


@_sentence("<clauses>")
def plain(context: Context, program: Program, clauses: Phrase) -> None:
    context.settled = None
    # That an optional cost was not paid says nothing of whether this sentence is done.
    context.did = None if context.did == ZERO else context.did
    before = context.saved()
    if clauses.words[0] in ("at", "when", "whenever"):
        # What goes on from a delayed trigger is part of it.
        context.later = list(takewhile(partial(_goes_on, clauses), program.coming))
        program.coming = program.coming[len(context.later) :]
    program.add(clauses(context), before)
    context.later = []


@_sentence("<clause> , where x is <quantity> <next_clause>+")
def with_x_inside(
    context: Context, program: Program, first: Phrase, x: Phrase, others: Any
) -> None:
    context.settled, context.x = None, x
    before = context.saved()
    program.add([effect for part in (first, *others) for effect in part(context)], before)


def _questions(effects: Effects) -> list[int]:
    branches = open_branches(effects)
    asked = [at for at in branches if effects[at].op != Op.SKIP_UNLESS]
    return [at for at in branches if asked and at <= asked[-1]]


def _may_fail(effects: Effects) -> bool:
    return any(
        one.op in BRANCHES or (one.op == Op.CHOOSE and not one.how & EffectFlag.UP_TO)
        for one in effects
    )


def _is_own_sacrifice(effect: Effect) -> bool:
    return (effect.op, effect.subject) == (Op.SACRIFICE, Subject.SELF)


def _is_offer_to_cast(effects: Effects) -> bool:
    """Whether it is taken up shows only once the ability has resolved."""
    return any(one.op == Op.ALLOW_PLAY and one.how & EffectFlag.AT_ONCE for one in effects[-1:])


def _if_done(context: Context, program: Program, read: Callable[[], Effects]) -> None:
    if context.settled is False:
        return
    previous, did, branch = program.previous, context.did, context.before_branch
    if branches := _questions(previous):
        program.last = extended(previous, branches, read())
        context.before_branch = branch
    elif did is None and previous and _is_own_sacrifice(previous[-1]):
        still_there = when(terms.count(terms.THIS), [previous[-1], *read()])
        program.last = spliced(previous, len(previous) - 1, still_there)
    elif did is None:
        raise Unsupported
    else:
        context.before_branch = branch = context.saved()
        program.last = extended(previous, open_branches(previous), when(did, read()))
        context.before_branch = branch


@_sentence("if <did> , <clauses>")
def if_you_do(context: Context, program: Program, did: Phrase, clauses: Phrase) -> None:
    if _is_offer_to_cast(program.previous if context.settled is not False else []):
        raise Unsupported
    if "search" in did.words and not _questions(program.previous) and context.did != terms.DID:
        raise Unsupported
    _if_done(context, program, lambda: clauses(context))


def _seen_by_reflex(ref: Ref) -> Ref:
    """It is told of one object at most, and not of the cards looked at."""
    if ref.subject == Subject.LOOKED_AT or (ref.subject == Subject.IT and ref.plural):
        return replace(ref, subject=Subject.IT, register=-1)
    return replace(ref, is_outer=True) if ref.slots else ref


def _carried_in_x(
    context: Context, sentences: list[Sentence]
) -> tuple[Effects, Phrase | None, Amount | None]:
    """For a reflexive trigger that counts what was just done. Returns its X and "that much" too."""
    words = frozenset[str]().union(*(one.words for one in sentences))
    if context.x and "way" in context.x.words and not context.has_x:
        return [Effect(Op.SET_X, amount=context.x(context))], None, None
    if not context.that_much or not reads_it(context.that_much):
        return [], context.x, context.that_much
    if words.isdisjoint(("many", "much")) or context.has_x or context.x:
        return [], context.x, None
    return [Effect(Op.SET_X, amount=context.that_much)], None, terms.X


@_sentence("when <did> , <clauses>", "when <fact> , <clauses>")
def when_you_do(context: Context, program: Program, did: Phrase, clauses: Phrase) -> None:
    """It is an ability of its own, which chooses its targets only then (CR 603.12)."""

    def reflex() -> Effects:
        if not any("target" in one.words for one in (clauses.sentence, *program.coming)):
            effects: Effects = clauses(context)
            return effects
        has_event = any(ref.subject == Subject.EVENT for ref in context.mentions)
        rest, program.coming = program.coming, []
        counting, x, that_much = _carried_in_x(context, [clauses.sentence, *rest])
        inner = replace(
            context,
            targets=(),
            bound=None,
            x=x,
            has_x=context.has_x or bool(counting),
            that_much=that_much,
            remembered=None if has_event else [],
            mentions=tuple(map(_seen_by_reflex, context.mentions)),
        )

        def variant(each: Context) -> Ability:
            before = each.saved()
            effects = clauses(each)
            check_effects(effects, each.targets, False)
            if clauses.words[0] == "if":
                # It is a condition of the whole ability.
                effects = extended(effects, open_branches(effects)[:1], read_effects(each, rest))
            else:
                effects = read_effects(each, rest, Program([], [], effects, before))
            return Ability(Kind.TRIGGERED, each.with_bound(effects), each.targets)

        ability = with_modes(inner.variants(variant, clauses.text))
        earlier = inner.remembered[0].one if inner.remembered else Subject.SELF
        return [*counting, Effect(Op.REFLEX, ability=ability, agent=earlier)]

    if "way" not in did.words and did.words[-1] not in ("do", "does"):
        raise Unsupported
    if "search" in did.words or "connives" in did.words:
        context.did = ONE
        _if_done(context, program, reflex)
    elif "way" in did.words:
        holds, before = did(context), context.saved()
        program.last = extended(
            program.previous, open_branches(program.previous), when(holds, reflex())
        )
        context.before_branch = before
    else:
        # What was not optional and had nothing to pick has been done.
        context.did = context.did or (None if _may_fail(program.previous) else ONE)
        _if_done(context, program, reflex)


def with_modes(variants: list[Ability]) -> Ability:
    return variants[0] if len(variants) == 1 else Ability(Kind.TRIGGERED, modes=tuple(variants))


def _otherwise(context: Context, program: Program, branches: list[int], clauses: Phrase) -> None:
    if not branches or context.before_branch is None:
        raise Unsupported
    that_much = context.that_much
    context.go_back_to(context.before_branch)
    context.that_much = that_much if "much" in clauses.words else context.that_much
    program.last = with_otherwise(program.previous, branches, clauses(context))


@_sentence(
    "if <did_not> , <clauses>",
    "each <opponent_did_not> <opponents_deeds>",
    "for each <opponent_did_not> , <clauses>",
)
def if_you_do_not(context: Context, program: Program, did_not: Phrase, clauses: Phrase) -> None:
    previous = program.previous
    if _is_offer_to_cast(previous):
        raise Unsupported
    if branches := _questions(previous) or (
        open_branches(previous) if context.did is None or previous[-1].subject != Subject.IT else []
    ):
        _otherwise(context, program, branches, clauses)
    elif context.did is None:
        raise Unsupported
    else:
        did, before = context.did, context.saved()
        context.mentions = tuple(ref for ref in context.mentions if ref.subject != Subject.IT)
        program.add(when(terms.negated(did), clauses(context)), before)
        context.did = None


@_sentence("otherwise , <clauses>")
def otherwise(context: Context, program: Program, clauses: Phrase) -> None:
    if context.settled is None:
        _otherwise(context, program, open_branches(program.previous)[:1], clauses)
    elif not context.settled:
        plain_effects = clauses(context)
        program.add(plain_effects, context.saved())


def _replaced_part(usual: Effects, better: Effects) -> slice:
    """ "Instead" replaces the effects of its own sort, if the sentence before had others too."""
    ops, wanted = [one.op for one in usual], [one.op for one in better]
    if not any(op in BRANCHES for op in ops):
        for start in range(len(ops) - len(wanted) + 1):
            if ops[start : start + len(wanted)] == wanted:
                return slice(start, start + len(wanted))
    return slice(0, len(usual))


def _instead(context: Context, program: Program, condition: Phrase, clauses: Phrase) -> None:
    usual, before = program.previous, program.before_last
    assert before is not None
    after = context.saved()
    context.go_back_to(before)
    if clauses.words[0] == "they":
        context.mentions = after.mentions
    if "twice" in clauses.words:
        context.that_much = after.that_much
    holds: Amount = condition(context)
    if holds == ZERO:
        context.restore(replace(after, at_casting=context.at_casting))
        return
    if has_own_targets := "target" in clauses.words:
        context.targets, context.mentions = before.targets, before.mentions
    better: Effects = clauses(context)
    if holds != ONE and has_own_targets and context.targets != after.targets:
        raise Unsupported
    part = _replaced_part(usual, better)
    if (has_own_targets and part != slice(0, len(usual))) or (part.start and reads_it(holds)):
        raise Unsupported
    program.last = usual[: part.start] + when(holds, better, usual[part]) + usual[part.stop :]


@_sentence("if <condition> , instead <clauses>", "if <condition> , <clauses> instead")
def if_instead(context: Context, program: Program, condition: Phrase, clauses: Phrase) -> None:
    _instead(context, program, condition, clauses)


@_sentence("if <condition> , <clause> instead and <clauses>")
def instead_and_more(
    context: Context, program: Program, condition: Phrase, clause: Phrase, more: Phrase
) -> None:
    holds = condition(replace(context))
    if holds not in (ONE, ZERO) and any(term.subject or term.filters for term in holds):
        # The first part could change the answer.
        raise Unsupported
    _instead(context, program, condition, clause)
    if holds != ZERO:
        program.add(when(holds, more(context)), context.saved())


@_sentence("<clauses> instead (if | as long as) <condition>")
def instead_if(context: Context, program: Program, clauses: Phrase, condition: Phrase) -> None:
    _instead(context, program, condition, clauses)


@_sentence("if <condition> , put <it> <destination> instead")
def elsewhere_instead(
    context: Context, program: Program, condition: Phrase, moved: Phrase, destination: Phrase
) -> None:
    """Of a card that the sentence before found and put somewhere."""
    usual, holds, arrival = program.previous, condition(context), destination(context)
    is_plain = not (arrival.then or arrival.host or reads_it(holds))
    if not is_plain or moved(context).subject != Subject.IT or not usual:
        raise Unsupported
    if (usual[-1].op, usual[-1].subject) != (Op.MOVE, Subject.IT):
        raise Unsupported
    better = replace(usual[-1], value=arrival.zone, how=arrival.how)
    program.last = spliced(usual, len(usual) - 1, when(holds, [better], usual[-1:]))


@_sentence("if <condition> , <clauses>")
def asked_earlier(context: Context, program: Program, condition: Phrase, clauses: Phrase) -> None:
    """About objects that the last sentence made the engine forget. X keeps the answer."""
    earlier, last = program.before_last, program.previous
    sets_x = any(one.op in (Op.SET_X, Op.ROLL) for one in program.done + last)
    if earlier is None or sets_x or context.has_x or context.bound or context.is_static:
        raise Unsupported
    holds = condition(replace(earlier, options=None))
    if not reads_it(holds):
        raise Unsupported
    program.last = [Effect(Op.SET_X, amount=holds), *last]
    before = context.saved()
    program.add(when(terms.X, clauses(context)), before)


@_sentence("when the last [<plain_word> counter] is removed , <clauses>")
def when_none_is_left(
    context: Context, program: Program, name: str | None, clauses: Phrase
) -> None:
    previous = program.previous
    if not previous or (previous[-1].op, previous[-1].subject) != (Op.COUNTERS, Subject.SELF):
        raise Unsupported
    is_last = terms.negated(terms.measure(Measure.COUNTERS, value=previous[-1].value))
    program.last = extended(previous, open_branches(previous), when(is_last, clauses(context)))


@_sentence("[if <condition> ,] repeat this process <repeats>")
def repeat(context: Context, program: Program, condition: Phrase | None, times: Phrase) -> None:
    if context.reading.ignored:
        raise Unsupported
    again, before = (program.done + program.previous) * times(context), context.saved()
    program.add(when(condition(context) if condition else ONE, again), before)
    context.forget()


rules("repeats", {"once": 1, "<digits> more time(s)": lambda context, count: count})


@_sentence("if you don't [cast <it> [this way]] , put <it> into your hand")
def kept_unless_cast(context: Context, program: Program, cast: Phrase | None, it: Phrase) -> None:
    """It goes to the hand first, and is offered from there."""
    previous = program.previous
    if not _is_offer_to_cast(previous) or {previous[-1].subject, it(context).subject} != {
        Subject.IT
    }:
        raise Unsupported
    program.last = [stock.move(Subject.IT, Zone.HAND), *previous]


@_sentence("if <condition> , you may instead <deeds>")
def may_instead(context: Context, program: Program, condition: Phrase, deeds: Phrase) -> None:
    """For more of what was already optional, so that declining it loses nothing."""
    if not any(one.op == Op.CHOOSE for one in program.previous[:2]) or "reveal" not in deeds.words:
        raise Unsupported
    _instead(context, program, condition, deeds)


@_sentence("if <condition> , first <clauses>", "if <condition> , <clauses> first")
def beforehand(context: Context, program: Program, condition: Phrase, clauses: Phrase) -> None:
    """It makes sure that the sentences before it have something to work on."""
    after = context.saved()
    first = when(condition(context), clauses(context))
    if context.targets != after.targets or program.last is None:
        raise Unsupported
    context.restore(after)
    program.done = first + program.done


@_sentence("if you do or if <condition> , <clauses>")
def if_either(context: Context, program: Program, condition: Phrase, clauses: Phrase) -> None:
    if not _may_fail(program.previous):
        raise Unsupported
    holds, before = terms.either(terms.DID, condition(context)), context.saved()
    program.add(when(holds, clauses(context)), before)


@_sentence("if (that | a) spell is countered this way , <destination_instead>")
def countered_elsewhere(context: Context, program: Program, zone: Phrase) -> None:
    if not any(one.op == Op.COUNTER_SPELL for one in program.previous):
        raise Unsupported
    program.last = [
        replace(one, value=zone(context)) if one.op == Op.COUNTER_SPELL else one
        for one in program.previous
    ]


@_sentence(
    "you may choose (new targets | a new target) for (the copy | the copies | that copy)",
    "you may look at (it | that card | those cards) for as long as (it remains | they remain) exiled",
    "(it's | they're | he's | she's | that land is) still (a land | lands | an artifact | a planeswalker | an enchantment)",
    "it's still a <subtype> land",
    "(it | they | that creature) can't be regenerated",
    "(this | that) mana lasts until end of combat",
    "(the copy | a copy of a permanent spell) becomes a token",
    "each one pays for {1}",
    "you may look at (it | that card | them) [at] any time",
    "it stays|remains <own_past> until it leaves the battlefield",
    "turn it face up any time for its mana cost if it's a creature card",
    "if it's a creature card , it can be turned face up any time for its mana cost",
    "it's an artifact creature at <digits> +",
)
def already_so(context: Context, program: Program) -> None:
    """The engine does this unasked."""
    if not program.previous and context.settled is not False:
        raise Unsupported


rules(
    "did",
    {
        "(you | they | that player | a player | the player) do|does": None,
        "you draw one or more cards this way": None,
        "(it | ~) connives this way": None,
        "you search your library this way !( , shuffle )": None,
    },
)
rules("opponent_did_not", {"opponent who can't|doesn't|didn't": None})
rules(
    "did_not",
    {
        "(you | they | that player | the player) don't|doesn't|can't": None,
        "no one does": None,
        "you don't|didn't <action> [this way]": None,
        "you (don't put the | put no) card(s) (into your hand | onto the battlefield) [this way]": None,
    },
)


@_sentence("(the same is true | do the same) for <same_for:and>")
def likewise(context: Context, program: Program, keywords: Any) -> None:
    """The sentence before is read again with each, in place of the one keyword that it has."""
    said = program.last_words
    named = [word for word in KEYWORD_TRAITS if re.search(rf"\b{word}\b", said)]
    if len(named) != 1 or "target" in said or not program.previous:
        raise Unsupported
    assert program.before_last is not None
    for keyword in keywords:
        before = context.saved()
        context.mentions = program.before_last.mentions
        program.add(spelled_out(context, f"{said.replace(named[0], keyword.text)}."), before)


rules("same_for", {"<keyword_trait>": None})
