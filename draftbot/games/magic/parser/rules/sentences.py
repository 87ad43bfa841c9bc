"""Whole sentences, and how they lean on the one before: "if you do", "otherwise", "instead"."""

from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any

from draftbot.games.magic.description import ONE, ZERO, Ability, Amount, Effect
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.branching import (
    BRANCHES,
    extended,
    open_branches,
    reads_it,
    when,
    with_otherwise,
)
from draftbot.games.magic.parser.context import Context, Effects
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.program import Program, read_effects
from draftbot.games.magic.parser.sanity import check_effects
from draftbot.games.magic.vocabulary import EffectFlag, Kind, Op, Subject

Step = Callable[[Program], None]
_GOING_ON = frozenset(("it", "untap", "they", "otherwise"))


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
    read: Step = step(context)
    return read


@_sentence("<clauses>")
def plain(context: Context, program: Program, clauses: Phrase) -> None:
    context.settled = None
    before = context.saved()
    if clauses.words[0] in ("at", "when", "whenever"):
        # What goes on from a delayed trigger is part of it.
        context.later = list(takewhile(lambda one: one[0] in _GOING_ON, program.coming))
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


def _if_done(context: Context, program: Program, read: Callable[[], Effects]) -> None:
    if context.settled is False:
        return
    previous, did, branch = program.previous, context.did, context.before_branch
    if branches := _questions(previous):
        program.last = extended(previous, branches, read())
        context.before_branch = branch
    elif did is None:
        raise Unsupported
    else:
        context.before_branch = branch = context.saved()
        program.last = extended(previous, open_branches(previous), when(did, read()))
        context.before_branch = branch


@_sentence("if <did> , <clauses>")
def if_you_do(context: Context, program: Program, did: Phrase, clauses: Phrase) -> None:
    if "search" in did.words and not _questions(program.previous):
        raise Unsupported
    _if_done(context, program, lambda: clauses(context))


@_sentence("when <did> , <clauses>", "when <fact> , <clauses>")
def when_you_do(context: Context, program: Program, did: Phrase, clauses: Phrase) -> None:
    """It is an ability of its own, which chooses its targets only then (CR 603.12)."""

    def reflex() -> Effects:
        if not any("target" in one.words for one in (clauses.sentence, *program.coming)):
            effects: Effects = clauses(context)
            return effects
        has_event = any(ref.subject == Subject.EVENT for ref in context.mentions)
        inner = replace(
            context,
            targets=(),
            bound=None,
            remembered=None if has_event else [],
            mentions=tuple(
                replace(ref, is_outer=True) if ref.slots else ref for ref in context.mentions
            ),
        )
        rest, program.coming = program.coming, []

        def variant(each: Context) -> Ability:
            effects = clauses(each)
            check_effects(effects, each.targets, False)
            # An "if" at its start is a condition of the whole ability.
            branches = open_branches(effects)[:1] if clauses.words[0] == "if" else []
            effects = extended(effects, branches, read_effects(each, rest))
            return Ability(Kind.TRIGGERED, each.with_bound(effects), each.targets)

        ability = with_modes(inner.variants(variant, clauses.text))
        earlier = inner.remembered[0].one if inner.remembered else Subject.SELF
        return [Effect(Op.REFLEX, ability=ability, agent=earlier)]

    if "way" not in did.words and did.words[-1] not in ("do", "does"):
        raise Unsupported
    if "search" in did.words:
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
        context.restore(after)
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


@_sentence("<clauses> instead (if | as long as) <condition>")
def instead_if(context: Context, program: Program, clauses: Phrase, condition: Phrase) -> None:
    _instead(context, program, condition, clauses)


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
