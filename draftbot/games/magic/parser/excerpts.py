"""Shortening quotes for the bundled tables, which may not pass rules text on."""

from dataclasses import replace

from draftbot.games.magic.description import CompiledCard
from draftbot.games.magic.parser.grammar import parse_start
from draftbot.games.magic.parser.text import sentences_of

MOST_WORDS = 7
_LEAD_IN = 3


def excerpt(quote: str) -> str:
    """The few words around the place where the grammar got stuck."""
    words = quote.split()
    if len(words) <= MOST_WORDS or not (sentences := sentences_of(quote, ())):
        return quote
    sentence = sentences[0]
    for category in ("sentence", "trigger", "standing", "cost"):
        parse_start(category, sentence)
    reached = max((result.index for result in sentence.memo.values()), default=0)
    stuck = len(sentence.part(0, max(reached, 0)).text.split())
    start = max(min(stuck - _LEAD_IN, len(words) - MOST_WORDS), 0)
    kept = " ".join(words[start : start + MOST_WORDS])
    return f"{'… ' if start else ''}{kept}{' …' if start + MOST_WORDS < len(words) else ''}"


def with_excerpts(card: CompiledCard, text: str) -> CompiledCard:
    """`text` is the card's. Notes in our own words are not in it, and stay whole."""
    starts = text.replace("’", "'").replace("−", "-")
    return replace(
        card,
        ignored=tuple(excerpt(one) if one[:12] in starts else one for one in card.ignored),
        unread_mechanics=tuple((name, excerpt(words)) for name, words in card.unread_mechanics),
    )
