"""Cutting rules text into lines, sentences and words."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations
from typing import Any, NamedTuple

from draftbot.cards.card import Face

NAME, QUOTE, TIGHT_DASH = "~", '"', "--"
"""The words that stand for the card's own name, a quoted ability, and the dash in "Ward—Pay"."""
MARK, TOPIC = "§", "¤"
"""What the word for a set's own mechanic starts with, and the word for the object that it is about."""
LONGEST_TEXT = 3000
NUMBER_WORDS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty",
)  # fmt: skip
ORDINALS = (
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
)

_TOKEN = re.compile(
    r"""
    (?P<reminder>\([^()]*\))
  | (?P<quote>"[^"]*")
  | (?P<marked>⟦[a-z]+:[^⟦⟧]*⟧)
  | (?P<name>~\ue000*)
  | (?:\{[^{}\s]*\})+
  | [-+]?[\dX*]+/[-+]?[\dX*]+
  | (?P<tight>(?<=\S)—(?=\S))
  | and/or | 's\b | \w+(?:-\w+|'(?!s\b)\w+)*
  | \S
""",
    re.VERBOSE,
)
_TYPOGRAPHY = str.maketrans("’\u2018“”−–\u00a0", "''\"\"-— ", "⟦⟧§¤")
_STARTS_SENTENCE = re.compile(r"\s*(?:$|[A-Z(¤]|⟦[a-z]+:[A-Z])")
_BEFORE_DASH = re.compile(r"[.!]* —")
_INNER_QUOTE = re.compile(r"(?<=\s)'(.+?[.,])'")
_IRREGULAR = {"Mice": "Mouse", "Fungi": "Fungus", "Oxen": "Ox", "Homunculi": "Homunculus"}
_PLURAL_ENDINGS = (
    (r"(Plains|Aurochs|Cyclops|us|ss)$", r"\1"),
    (r"(Zombie|Faerie|Pixie|Valkyrie)s$", r"\1"),
    (r"ies$", "y"),
    (r"(El|[Ww]ol|Dwar)ves$", r"\1f"),
    (r"(x|ch|sh|us|ss|Hero)es$", r"\1"),
    (r"s$", ""),
)
_MOST_WORDS_OF_A_NAME = 6
_PADDING = "\ue000"
# A planeswalker's name is also its type, as which it has an article or a number.
_BEFORE_A_TYPE = re.compile(r"(?:[\w']|\b(?:an?|each|other|another|target) )$")
_AFTER_A_TYPE = re.compile(r"[\w-]| (?:tokens? you|planeswalker|\d+[.,]|X[.,])")


class Form(StrEnum):
    """Of a mention of a set's own mechanic."""

    PLAIN = "verb"
    THIRD_PERSON = "verbs"
    PAST = "past"
    GERUND = "gerund"
    UNDONE = "undone"
    """As in "unprepared"."""
    TALLY = "tally"
    """As in "for each riddle you've solved"."""
    KEYWORD = "keyword"
    KIND = "kind"
    BOON = "boon"
    COUNTER = "counter"


def marked(form: Form, words: str) -> str:
    return f"⟦{form}:{words}⟧"


def unmarked(text: str) -> str:
    return re.sub(r"⟦[a-z]+:|⟧", "", text).replace(TOPIC, "it")


def plain(text: str) -> str:
    """In the one spelling of quotes, dashes and spaces that the grammar reads."""
    return text.translate(_TYPOGRAPHY)


def singular(name: str) -> str:
    for ending, replacement in _PLURAL_ENDINGS:
        if re.search(ending, name):
            return re.sub(ending, replacement, name)
    return _IRREGULAR.get(name, name)


def without_reminders(text: str) -> str:
    return re.sub(r" ?\([^()]*\)", "", text)


class Token(NamedTuple):
    word: str
    """In lower case."""
    text: str
    start: int
    end: int


class Sentence(list[str]):
    """Its words, without the full stop. This is the stream that the grammar reads."""

    def __init__(self, tokens: list[Token], source: str, reminder: str = "") -> None:
        super().__init__(token.word for token in tokens)
        self.tokens, self.source, self.reminder = tokens, source, reminder
        self.words = frozenset(self)
        self.memo: dict[tuple[str, int], Any] = {}

    def part(self, start: int, end: int | None = None) -> "Sentence":
        return Sentence(self.tokens[start:end], self.source, self.reminder)

    @property
    def text(self) -> str:
        return self.source[self.tokens[0].start : self.tokens[-1].end] if self else ""


@dataclass
class Line:
    sentences: list[Sentence]
    options: list["Line"] = field(default_factory=list)
    """The modes, or the rows of a die's table, that follow it."""

    @property
    def text(self) -> str:
        first, last = self.sentences[0], self.sentences[-1]
        return first.source[first.tokens[0].start : last.tokens[-1].end]

    @property
    def reminder(self) -> str:
        return self.sentences[-1].reminder

    def after(self, count: int) -> "Line":
        """Without its first words."""
        sentences = [self.sentences[0].part(count), *self.sentences[1:]]
        return Line(list(filter(None, sentences)), self.options)


def names_of(face: Face) -> tuple[str, ...]:
    """What its text may call it, the longest first. A legend also goes by a part of its name."""
    name = face.name.translate(_TYPOGRAPHY).removeprefix("A-")
    names = {name, face.name}
    if "Legendary" in face.types:
        names |= {re.split(r", | of | the ", name)[0], name.split(",")[0]}
        if name.split(" ")[0] not in ("The", *face.subtypes):
            names.add(name.split(" ")[0].rstrip(","))
        if "Planeswalker" in face.types:
            names |= set(face.subtypes)
        names |= _shortened(name.split(", ")[0], face)
    return tuple(sorted(filter(None, names), key=lambda name: (-len(name), name)))


def _shortened(name: str, face: Face) -> set[str]:
    """As its text has it: by title and surname, or by any other words of it, in their order."""
    words, text = name.split()[:_MOST_WORDS_OF_A_NAME], without_reminders(plain(face.text))
    found = set()
    for size in range(1, len(words)):
        for part in map(" ".join, combinations(words, size)):
            is_proper = part[0].isupper() and part.split()[-1][0].isupper()
            if not is_proper or part not in text or part in ("The", *face.subtypes):
                continue
            word = re.escape(part)
            as_type = rf"\b(?i:an?|the|each|target|another|other|or|named) {word}"
            as_type += rf"|{word}s? (?:token|card|spell|creature|you|[A-Z])"
            as_type += rf"|(?m:^{word}(?:$|,))"
            if not re.search(as_type, text.replace(name, "")):
                found.add(part)
    return found


def _with_names_covered(text: str, names: tuple[str, ...]) -> str:
    """Each by a tilde and as much padding as keeps the other words in their places."""
    for name in names:
        at = text.find(name)
        while at >= 0:
            end = at + len(name)
            if not (
                _BEFORE_A_TYPE.search(text, max(at - 9, 0), at) or _AFTER_A_TYPE.match(text, end)
            ):
                text = text[:at] + NAME.ljust(len(name), _PADDING) + text[end:]
            at = text.find(name, end)
    return text


def without_names(text: str, names: tuple[str, ...]) -> str:
    return _with_names_covered(text, names).replace(_PADDING, "")


def words_of(text: str) -> list[str]:
    return [match[0].lower() for match in _TOKEN.finditer(text)]


def sentences_of(text: str, names: tuple[str, ...]) -> list[Sentence]:
    sentences: list[Sentence] = []
    tokens: list[Token] = []
    reminder = ""
    for match in _TOKEN.finditer(_with_names_covered(text, names)):
        ends, word = False, text[match.start() : match.end()]
        if match.lastgroup == "reminder":
            if tokens:
                reminder = word[1:-1]
            elif sentences:
                sentences[-1].reminder = word[1:-1]
        elif match.lastgroup == "quote":
            inner = _INNER_QUOTE.sub(r'"\1"', word[1:-1])
            tokens.append(Token(QUOTE, inner.rstrip(","), *match.span()))
            if inner.endswith(","):
                tokens.append(Token(",", ",", match.end(), match.end()))
            ends = inner.rstrip('"').endswith(".") and bool(
                _STARTS_SENTENCE.match(text, match.end())
            )
        elif match.lastgroup == "marked":
            form, _, words = word[1:-1].partition(":")
            tokens.append(Token(MARK + form, words, *match.span()))
        elif word in (".", "!"):
            ends = not _BEFORE_DASH.match(text, match.end())
        else:
            special = {"name": NAME, "tight": TIGHT_DASH}.get(match.lastgroup or "")
            tokens.append(Token(special or word.lower(), word, *match.span()))
        if ends and tokens:
            sentences.append(Sentence(tokens, text, reminder))
            tokens, reminder = [], ""
    return [*sentences, Sentence(tokens, text, reminder)] if tokens else sentences


_OPTION = re.compile(r"•|\+ ?\{|(\{P\})+ —|\d+([—-]\d+|\+)? \|")


def lines_of(text: str, names: tuple[str, ...]) -> list[Line]:
    """Of plain text. A line that is only reminder text is dropped."""
    lines: list[Line] = []
    for source in map(str.strip, text.splitlines()):
        if not (sentences := sentences_of(source, names)):
            continue
        is_row = "|" not in source or (lines and "roll" in lines[-1].text.lower())
        if lines and is_row and _OPTION.match(source):
            lines[-1].options.append(Line(sentences))
        else:
            lines.append(Line(sentences))
    return lines
