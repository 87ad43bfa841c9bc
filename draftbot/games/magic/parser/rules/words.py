"""Single words: numbers, symbols, subtypes, and the names of counters."""

import re

from draftbot.games.magic.parser.grammar import KNOWN_WORDS, can_start, rules, spelled, terminal
from draftbot.games.magic.parser.printed import COLOR_WORDS, KEYWORD_TRAITS, TYPE_WORDS
from draftbot.games.magic.parser.text import (
    MARK,
    NAME,
    NUMBER_WORDS,
    ORDINALS,
    Sentence,
    Token,
    singular,
)

_KNOWN_SUBTYPES = (
    "equipment",
    "aura",
    "auras",
    "food",
    "treasure",
    "vehicle",
    "vehicles",
    "mount",
    "mounts",
)

spelled("mana", r"(\{(\d{1,2}|[wubrgcxs]|[wubrg2c]/[wubrg]|[wubrg](/[wubrg])?/p)\})+")
spelled("energy", r"(\{e\})+")
spelled("boost", r"[-+](\d{1,4}|x)/[-+](\d{1,4}|x)")
spelled("size", r"(\d{1,3}|x)/(\d{1,3}|x)")
spelled("quote", '"')

rules("digits", {word: number for number, word in enumerate(NUMBER_WORDS)})
rules("digits", {"<numeral>": lambda context, number: number, "thirty": 30, "fifty": 50})
rules("ordinal", {word: number for number, word in enumerate(ORDINALS, 1)})
rules("color", COLOR_WORDS)
rules("keyword_trait", KEYWORD_TRAITS)
rules("card_type", {f"{word}(s)": trait for word, trait in TYPE_WORDS.items()})
rules("card_type", {"sorceries": TYPE_WORDS["sorcery"]})


@terminal("numeral")
def numeral(token: Token, sentence: Sentence, at: int) -> int | None:
    return int(token.word) if re.fullmatch(r"[0-9]{1,3}", token.word) else None


def _is_proper(token: Token, sentence: Sentence, at: int) -> bool:
    if token.word[0] in (NAME, MARK) or not re.fullmatch(r"[A-Z][a-z]+(-[A-Z][a-z]+)?", token.text):
        return False
    before = sentence.source[: token.start].rstrip()
    is_listed = re.search(r"\b[A-Z][a-z]+,$", before) and token.word not in KNOWN_WORDS
    if is_listed or (before and before[-1] not in '.:—•|",)}'):
        return True
    # At the start of a sentence, a capital says nothing, but a participle is never a subtype.
    is_participle = re.search(r"(?<![le])(ed|ing)$|^Non", token.text)
    return token.word in _KNOWN_SUBTYPES or not (token.word in KNOWN_WORDS or is_participle)


@terminal("subtype")
def subtype(token: Token, sentence: Sentence, at: int) -> str | None:
    return singular(token.text) if _is_proper(token, sentence, at) else None


@terminal("non_subtype")
def non_subtype(token: Token, sentence: Sentence, at: int) -> str | None:
    return token.text[4:] if re.fullmatch(r"[Nn]on-[A-Z][a-z]+", token.text) else None


@terminal("proper")
def proper(token: Token, sentence: Sentence, at: int) -> str | None:
    """A word of a token's name."""
    return token.text if token.text[:1].isupper() and token.word != '"' else None


@terminal("inflected")
def inflected(token: Token, sentence: Sentence, at: int) -> str | None:
    """A verb that goes on from a subject, and so is not a new command."""
    is_third_person = token.word.endswith("s") or token.word in ("may", "can't")
    return token.word if is_third_person else None


@terminal("plain_word")
def plain_word(token: Token, sentence: Sentence, at: int) -> str | None:
    is_filler = token.word in ("a", "an", "more", "no", "all", "of", "the", "those", "its", "x")
    is_filler |= token.word in ("and", "or")
    is_plain = token.word.isalpha() and token.text.islower() and token.word not in NUMBER_WORDS
    return (
        token.word
        if is_plain and not is_filler and token.word not in ("additional", "many")
        else None
    )


spelled("any_word", rf"{MARK}?[a-z][-a-z]*")
spelled("typecycling", r"[a-z]+cycling")


@terminal("keyword_word")
def keyword_word(token: Token, sentence: Sentence, at: int) -> str | None:
    """A keyword that is no trait, so that a filter has to ask whether it is printed on a card."""
    is_trait = can_start("keyword_trait", token.word) or token.word in ("ward", "protection")
    is_whole = token.word not in ("for", "start", "job", "living", "battle", "basic", "enchant")
    return token.word if can_start("keyword", token.word) and is_whole and not is_trait else None
