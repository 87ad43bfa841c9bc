"""The notation of the grammar's rules, and the parsy parsers that it stands for.

A rule is a category, a wording, and a function that gives the wording's meaning:

    @rule("action", "destroy(s) <objects>")
    def destroy(context: Context, objects: Ref) -> Effects: ...

| In a wording | Matches | Passes to the function |
|---|---|---|
| `draw(s)`, `it|them` | One word | |
| `[ ... ]`, `( ... | ... )` | An optional part; the longest alternative that fits | |
| `@word`, `@[ ... ]`, `@( ... )` | The same | The words that it matched |
| `<kind>` | The longest phrase of that category | Its meaning, or None if it is in a part left out |
| `<kind>*`, `<kind>+` | Several | A list |
| `<kind:and>`, `<kind:or>` | One, or "a, b, and c" | A list |
| `<kind:any>`, `<kind:list>` | The same with "or" or "and/or"; with any of the three | A list |
| `!word`, `!<kind>`, `!( ... )` | Nothing, unless that comes next | |

A parameter of the type `Phrase` gets the phrase itself, to evaluate when and as often as it needs.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import chain, repeat
from typing import Any, Protocol, TypeVar

import parsy
from parsy import Parser, Result

from draftbot.games.magic.parser.text import Sentence, Token, words_of

LONGEST_SENTENCE = 120
Meaning = Callable[..., Any]
_Function = TypeVar("_Function", bound=Meaning)
_NO_MATCH = Result(False, -1, None, -1, frozenset())
_CONJUNCTIONS = {
    "and": ("and",),
    "or": ("or",),
    "any": ("or", "and/or"),
    "list": ("and", "or", "and/or"),
}


class Unsupported(Exception):  # noqa: N818
    """The words are not in the grammar, or the engine cannot do what they say.

    Its arguments, if it has any, are the words that failed.
    """


class Reader(Protocol):
    def spend(self) -> None: ...
    def saved(self) -> Any: ...
    def restore(self, saved: Any) -> None: ...


@dataclass(slots=True)
class Phrase:
    """Some words that a rule matched. Calling it gives their meaning in a context."""

    rule: "_Rule"
    captured: Any
    sentence: Sentence
    start: int
    end: int
    rival: "Phrase | None" = None
    """Another reading of the same words, for if this one has no meaning."""

    def __call__(self, context: Reader) -> Any:
        if self.rival is None:
            return self._meaning(context)
        before = context.saved()
        try:
            return self._meaning(context)
        except Unsupported:
            context.restore(before)
            return self.rival(context)

    def _meaning(self, context: Reader) -> Any:
        context.spend()
        if not callable(self.rule.meaning):
            return self.rule.meaning
        parts = zip(
            _flattened(self.captured), chain(self.rule.deferred, repeat(False)), strict=False
        )
        values = [part if deferred else _evaluated(part, context) for part, deferred in parts]
        return self.rule.meaning(context, *values)

    @property
    def words(self) -> list[str]:
        return self.sentence[self.start : self.end]

    @property
    def text(self) -> str:
        return self.sentence.part(self.start, self.end).text


def _flattened(captured: Any) -> Iterator[Any]:
    """A sequence gives a list of what its pieces gave, and every other piece a tuple."""
    if isinstance(captured, tuple):
        yield from captured
    else:
        for inner in captured:
            yield from _flattened(inner)


def _evaluated(part: Any, context: Reader) -> Any:
    if isinstance(part, list):
        return [_evaluated(item, context) for item in part]
    return part(context) if isinstance(part, Phrase) else part


@dataclass(frozen=True)
class _Piece:
    parser: Parser
    captures: int = 0
    first: frozenset[str] | None = None
    """The words that it can start with, where that is plain from the wording."""
    needs: tuple[frozenset[str], ...] = ()
    """A sentence lacking a word of any of these need not be tried."""
    leads: frozenset[str] = frozenset()
    """Every word and `<category>` that it can start with."""
    may_be_empty: bool = False


@dataclass
class _Rule:
    piece: _Piece
    meaning: Any

    @cached_property
    def deferred(self) -> list[bool]:
        types = getattr(self.meaning, "__annotations__", {})
        return ["Phrase" in str(kind) for name, kind in types.items() if name != "return"][1:]

    @cached_property
    def openings(self) -> frozenset[str]:
        """The words and the categories of single words that it can start with."""
        return frozenset[str]().union(*map(_openings, self.piece.leads))


_RULES: dict[str, list[_Rule]] = defaultdict(list)
_TERMINALS: dict[str, Parser] = {}
KNOWN_WORDS: set[str] = set()
USED_CATEGORIES: set[str] = set()


def rule(category: str, *wordings: str) -> Callable[[_Function], _Function]:
    def register(meaning: _Function) -> _Function:
        rules(category, dict.fromkeys(wordings, meaning))
        return meaning

    return register


def rules(category: str, meanings: Mapping[str, Meaning | object]) -> None:
    """Several short rules. A meaning that is not a function is a constant."""
    for wording, meaning in meanings.items():
        _RULES[category].append(_Rule(_WORDING.parse(_NOTATION.findall(wording)), meaning))


def terminal(category: str) -> Callable[[_Function], _Function]:
    """A category of single words. The function gives a word's meaning, or None if it is not one.

    It must take in mid-sentence every word that it takes anywhere.
    """

    def register(read: _Function) -> _Function:
        def parse(sentence: Sentence, at: int) -> Result:
            value = read(sentence.tokens[at], sentence, at) if at < len(sentence) else None
            return _NO_MATCH if value is None else Result.success(at + 1, (value,))

        _TERMINALS[category] = Parser(parse)
        return read

    return register


def spelled(category: str, pattern: str) -> None:
    """A category of the single words that fit a regular expression. Each means its own text."""
    fits = re.compile(pattern).fullmatch

    @terminal(category)
    def read(token: Token, sentence: Sentence, at: int) -> str | None:
        return token.text if fits(token.word) else None


def parse_start(category: str, sentence: Sentence) -> Phrase | None:
    """The longest phrase of this category that the sentence starts with."""
    if len(sentence) > LONGEST_SENTENCE:
        return None
    try:
        result = _category(category)(sentence, 0)
    except RecursionError:
        sentence.memo.clear()
        return None
    phrase: Phrase | None = result.value[0] if result.status else None
    return phrase


def parse(category: str, sentence: Sentence) -> Phrase | None:
    """None unless it takes every word."""
    phrase = parse_start(category, sentence)
    return phrase if phrase and phrase.end == len(sentence) else None


def can_start(category: str, word: str) -> bool:
    """Whether a rule of the category names it as its first word."""
    return any(word in (one.piece.first or ()) for one in _RULES[category])


@cache
def _openings(lead: str) -> frozenset[str]:
    found, waiting = {lead}, [lead]
    while waiting:
        category = waiting.pop()
        listed = _RULES.get(category[1:-1], ()) if category.startswith("<") else ()
        new = {other for one in listed for other in one.piece.leads} - found
        found |= new
        waiting += new
    return frozenset(found)


@lru_cache(maxsize=8192)
def _signs(word: str, text: str) -> frozenset[str]:
    """The word, if the grammar has it, and the categories of single words that it may be in."""
    trial = Sentence([Token("of", "of", 0, 2), Token(word, text, 3, 3 + len(text))], f"of {text}")
    sorts = (f"<{name}>" for name, parser in _TERMINALS.items() if parser(trial, 1).status)
    return frozenset((*sorts, *({word} & KNOWN_WORDS)))


@cache
def _candidates(category: str, signs: frozenset[str]) -> list[_Rule]:
    """The last first, so that an earlier rule ends up ahead of its rivals."""
    return [one for one in reversed(_RULES[category]) if not signs.isdisjoint(one.openings)]


@cache
def _category(name: str) -> Parser:
    """Of its rules that fit, the one that takes the most words, and of those the first."""
    USED_CATEGORIES.add(name)

    def longest(sentence: Sentence, at: int) -> Result:
        if at == len(sentence):
            return _NO_MATCH
        if name in _TERMINALS:
            return _TERMINALS[name](sentence, at)
        if (best := sentence.memo.get((name, at))) is None:
            best = sentence.memo[name, at] = _NO_MATCH
            token = sentence.tokens[at]
            for candidate in _candidates(name, _signs(token.word, token.text)):
                if any(map(sentence.words.isdisjoint, candidate.piece.needs)):
                    continue
                result = candidate.piece.parser(sentence, at)
                if result.status and result.index >= max(best.index, at + 1):
                    rival = best.value[0] if result.index == best.index else None
                    phrase = Phrase(candidate, result.value, sentence, at, result.index, rival)
                    best = Result.success(result.index, (phrase,))
            sentence.memo[name, at] = best
        return best

    return Parser(longest)


def _one_of(words: Iterable[str]) -> _Piece:
    allowed = frozenset(words)
    KNOWN_WORDS.update(allowed)

    def parse(sentence: Sentence, at: int) -> Result:
        fits = at < len(sentence) and sentence[at] in allowed
        return Result.success(at + 1, ()) if fits else _NO_MATCH

    return _Piece(Parser(parse), 0, allowed, (allowed,), allowed)


@cache
def _word(notation: str) -> _Piece:
    forms = [
        form
        for word in notation.split("|")
        for form in (re.sub(r"\(\w+\)", "", word), re.sub(r"[()]", "", word))
    ]
    if len(forms) == 2 and "'s" in notation:
        return _sequence([_one_of([word]) for word in words_of(notation)])
    return _one_of(forms)


def _sequence(pieces: list[_Piece]) -> _Piece:
    if len(pieces) == 1:
        return pieces[0]
    required = next((at for at, piece in enumerate(pieces) if not piece.may_be_empty), len(pieces))
    return _Piece(
        parsy.seq(*(piece.parser for piece in pieces)),
        sum(piece.captures for piece in pieces),
        pieces[0].first,
        tuple(need for piece in pieces for need in piece.needs),
        _leads_of(pieces[: required + 1]),
        required == len(pieces),
    )


def _leads_of(pieces: list[_Piece]) -> frozenset[str]:
    return frozenset[str]().union(*(piece.leads for piece in pieces))


def _alternatives(pieces: list[_Piece]) -> _Piece:
    if len(pieces) == 1:
        return pieces[0]
    if len({piece.captures for piece in pieces}) > 1:
        raise ValueError("alternatives must pass the same number of parts")
    firsts = [piece.first for piece in pieces if piece.first is not None]
    first = frozenset[str]().union(*firsts) if len(firsts) == len(pieces) else None
    may_overlap = first is None or len(first) < sum(map(len, firsts))
    parser = (_longest_of if may_overlap else parsy.alt)(*(piece.parser for piece in pieces))
    needs, may_be_empty = (first,) if first else (), any(piece.may_be_empty for piece in pieces)
    return _Piece(parser, pieces[0].captures, first, needs, _leads_of(pieces), may_be_empty)


def _longest_of(*parsers: Parser) -> Parser:
    def parse(sentence: Sentence, at: int) -> Result:
        best = _NO_MATCH
        for parser in parsers:
            if (result := parser(sentence, at)).status and result.index > best.index:
                best = result
        return best

    return Parser(parse)


def _optional(piece: _Piece) -> _Piece:
    parser = piece.parser | parsy.success((None,) * piece.captures)
    return _Piece(parser, piece.captures, leads=piece.leads, may_be_empty=True)


def _absent(piece: _Piece) -> _Piece:
    return _Piece(piece.parser.should_fail("").result(()), may_be_empty=True)


def _as_words(piece: _Piece) -> _Piece:
    def parse(sentence: Sentence, at: int) -> Result:
        result = piece.parser(sentence, at)
        words = " ".join(sentence[at : result.index])
        return Result.success(result.index, (words,)) if result.status else result

    return replace(piece, parser=Parser(parse), captures=1)


@cache
def _reference(notation: str) -> _Piece:
    name, _, joined = notation.strip("<>*+").partition(":")
    item, leads = _category(name), frozenset([f"<{name}>"])
    if joined:
        comma, conjunction = _one_of([","]).parser, _one_of(_CONJUNCTIONS[joined]).parser
        last = parsy.seq(comma | parsy.success(()), conjunction, item)
        others = parsy.seq(parsy.seq(comma, item).many(), last)
        items = parsy.seq(item, others | parsy.success(()))
    elif notation[-1] in "*+":
        items = item.at_least(1) if notation[-1] == "+" else item.many()
    else:
        return _Piece(item, 1, leads=leads)
    listed = items.map(lambda found: (list(_flattened(found)),))
    return _Piece(listed, 1, leads=leads, may_be_empty=notation.endswith("*"))


def _notation() -> Parser:
    wording, mark = parsy.forward_declaration(), parsy.match_item
    choices = wording.sep_by(mark("|"), min=1).map(_alternatives)
    piece = parsy.alt(
        parsy.test_item(lambda item: item[0] not in "<()[]|@!", "a word").map(_word),
        parsy.test_item(lambda item: item[0] == "<", "a category").map(_reference),
        (mark("[") >> choices << mark("]")).map(_optional),
        mark("(") >> choices << mark(")"),
    )
    marked = parsy.alt(
        piece,
        mark("@") >> piece.map(_as_words),
        mark("!") >> piece.map(_absent),
    )
    wording.become(marked.at_least(1).map(_sequence))
    return wording


_PLAIN_WORD = r"[^\s<()\[\]|@!]+(?:\(\w+\))?"
_NOTATION = re.compile(rf"<[\w:]+>[*+]?|{_PLAIN_WORD}(?:\|{_PLAIN_WORD})*|\S")
_WORDING = _notation()
