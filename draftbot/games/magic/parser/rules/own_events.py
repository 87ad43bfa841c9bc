"""Waiting for a set's own mechanics, and asking whether they happened this turn."""

import re
from functools import reduce

from draftbot.games.magic.description import ONE, Amount
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.glossary import Mechanic, Sort
from draftbot.games.magic.parser.grammar import (
    Phrase,
    Unsupported,
    rule,
    rules,
)
from draftbot.games.magic.parser.rules.conditions import Test
from draftbot.games.magic.parser.rules.reminders import (
    arguments_of,
    first_that_reads,
    how_paid,
    named,
    whole,
)
from draftbot.games.magic.parser.rules.triggers import Watch, Watches
from draftbot.games.magic.vocabulary import (
    Event,
    Side,
)


@rule("happening", "become(s) <own_past>")
def own_becoming(context: Context, words: str) -> Watches:
    mechanic = named(context, words, Sort.ACTION, Sort.KEYWORD)[0]
    if mechanic.readies_spell:
        return [Watch(Event.BECOMES_PREPARED)]
    if not mechanic.state or (mechanic.sort == Sort.ACTION and not mechanic.is_state):
        raise Unsupported
    return own_happening(context, words)


def event_watches(context: Context, mechanic: Mechanic, arguments: str) -> Watches:
    def read(text: str) -> Watches:
        present = re.sub(r"\bwas\b", "is", re.sub(r"\bwere\b", "are", text))
        watches: Watches = whole("event", present)(context.fresh())
        return watches

    return first_that_reads(context, mechanic.meanings(arguments), read)


def _watches(context: Context, words: str, side: int, amount: Phrase | None = None) -> Watches:
    mechanic = named(context, words, Sort.EVENT, Sort.ACTION, Sort.KEYWORD)[0]
    if mechanic.sort == Sort.EVENT and side == Side.YOURS:
        return event_watches(context, mechanic, arguments_of(amount))
    if mechanic.event is None or amount or _is_only_a_cost(context, mechanic, words):
        raise Unsupported
    return [Watch(mechanic.event, (*terms.player(side), *terms.that(side=side)))]


def _is_only_a_cost(context: Context, mechanic: Mechanic, words: str) -> bool:
    """Such a keyword has no ability to announce it."""
    if mechanic.sort != Sort.KEYWORD:
        return False
    try:
        return bool(how_paid(context, words))
    except Unsupported:
        return False


@rule("doing", "<own_name> @[<own_type>] [<own_amount>]")
def own_doing(context: Context, words: str, kind: str, amount: Phrase | None) -> Watches:
    return _watches(context, words, context.side_of(context.actor), amount)


@rule("doing", "<own_keyword> a card")
def own_use(context: Context, words: str) -> Watches:
    return _watches(context, words, context.side_of(context.actor))


@rule("happening", "<own_verb>")
def own_happening(context: Context, words: str) -> Watches:
    (watch, *_) = _watches(context, words, Side.EITHER)
    return [Watch(watch.event)]


@rule("doing", "activate a|an <keyword_name> ability")
def own_activation(context: Context, name: str) -> Watches:
    glossary = context.reading.glossary
    mechanic = glossary.get(Sort.LABEL, name) or glossary.get(Sort.KEYWORD, name)
    known = {"loyalty": Event.USES_LOYALTY, "boast": Event.BOASTS}
    if (event := mechanic.event if mechanic else known.get(name)) is None:
        raise Unsupported
    return [Watch(event, terms.anywhere(terms.that(side=context.side_of(context.actor))))]


def _times(context: Context, side: int, words: str) -> Amount:
    watches = _watches(context, words, side)
    return reduce(terms.plus, map(_so_far, watches))


def _so_far(watch: Watch) -> Amount:
    times = terms.happened(watch.event, watch.filters)
    if watch.condition != ONE and not watch.nth:
        raise Unsupported
    return terms.at_least(times, terms.constant(watch.nth)) if watch.nth else times


def _done(context: Context, side: int, words: str, kind: str, test: Test | None) -> Amount:
    times = _times(context, side, words)
    return test(times) if test else times


rules(
    "fact",
    {
        "<has_done> <own_past> @[<own_type>] [<threshold> times] this turn": _done,
        "you haven't <own_past> this turn": lambda context, words: terms.negated(
            _times(context, Side.YOURS, words)
        ),
    },
)
rules(
    "countable",
    {
        "<own_tally> this turn": lambda context, words: _times(context, Side.YOURS, words),
        "time(s) <has_done> <own_past> this turn": _times,
    },
)
