"""Abilities that an Equipment lends and that name it. They are kept on the Equipment itself."""

import re
from dataclasses import replace

from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import Context
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, terminal
from draftbot.games.magic.parser.lines import read_text
from draftbot.games.magic.parser.parts import Parts, having
from draftbot.games.magic.parser.text import QUOTE, Sentence, Token
from draftbot.games.magic.vocabulary import Kind, Side, Status, Subject, Trait

_NAMES_THE_LENDER = re.compile(
    r"\b([Ss]acrifice|Exile|Return|Tap|other than) [A-Z][\w']*( [A-Z]\w+)*[.:, ]"
)
_IS_WORN = terms.matching(Subject.HOST, terms.that(side=Side.YOURS))
_CAN_TAP = terms.matching(
    Subject.HOST,
    terms.that(no_status=Status.TAPPED | Status.SICK)
    + terms.that(no_status=Status.TAPPED, all_traits=Trait.HASTE),
)


@terminal("lent_quote")
def lent_quote(token: Token, sentence: Sentence, at: int) -> str | None:
    return token.text if token.word == QUOTE and _NAMES_THE_LENDER.search(token.text) else None


@rule("standing", "equipped creature [<predicate> and] has <lent_quote>")
def lent(context: Context, also: Phrase | None, text: str) -> Parts:
    if not any(name in text for name in context.names):
        raise Unsupported
    own = re.sub(
        r"\b([Tt])his creature\b",
        lambda found: "Ee"["Tt".index(found[1])] + "quipped creature",
        text,
    )
    parts = read_text(context, own.replace("{T}", "Tap equipped creature"))
    if parts != having(*parts.abilities) or any(one.kind == Kind.STATIC for one in parts.abilities):
        raise Unsupported
    needs = terms.both(_IS_WORN, _CAN_TAP) if "{T}" in text else _IS_WORN
    abilities = (
        replace(one, condition=terms.both(needs, one.condition)) for one in parts.abilities
    )
    rest = read_text(context, f"Equipped creature {also.text}.") if also else Parts()
    return having(*abilities) + rest
