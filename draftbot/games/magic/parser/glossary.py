"""A set's own mechanics, and finding them in rules text. `explanations` makes a glossary."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from draftbot.games.magic.parser.text import NUMBER_WORDS, ORDINALS, Form, marked, plain, singular

MANA = r"(?:\{[^{}\s]+\})+"
PROPER_NAME = r"[A-Z][a-z'-]+(?: [A-Z][a-z'-]+)*"
PLAYED_IN_PART = {"learn": "a Lesson from outside the game"}
"""What the grammar's own keywords lack."""
STARTS = r"(?:^|(?<=[.:—•|\"] )|(?<=[—\"(]))"
"""Where a word has a capital only because it comes first."""
_ARGUMENT = re.compile(
    rf"{MANA}|\b(?:\d+|[XN])\b|—.*|that (?:many|much)|[^\s—]+(?: (?!that\b)[A-Za-z][a-z]+)*"
)
_KEYWORD_ARGUMENTS = rf"(?: (?:\d+|X)\b(?!/))?(?:[ —]{MANA}|—[^.(\n\"]+)?"
_COUNTED = r"(?= (?:\+1/\+1 |-1/-1 |[a-z]+ )?(?:counter|card)\b)"
_IRREGULAR = {
    "hold": "held", "tell": "told", "bend": "bent|bended", "seek": "sought", "make": "made",
    "take": "took|taken", "bind": "bound", "find": "found", "weave": "wove|woven", "wake": "woke|woken",
}  # fmt: skip


class Sort(StrEnum):
    KEYWORD = "keyword"
    ACTION = "action"
    EVENT = "event"
    """What a player is said to do when something else happens."""
    KIND = "kind"
    """A word for a group of cards."""
    BOON = "boon"
    """What a keyword gives a player for the rest of the game."""
    CONDITION = "condition"
    """What a player is said to be or have while something holds."""
    LABEL = "label"
    """The words before an ability's dash, where they are more than flavour."""
    TOKEN = "token"
    COUNTER = "counter"


@dataclass(frozen=True)
class Example:
    """One use of a mechanic, and what it was said to mean there."""

    arguments: str
    text: str
    card: str = field(default="", compare=False)


@dataclass
class Mechanic:
    name: str
    """In lower case, and uninflected."""
    sort: Sort
    examples: list[Example] = field(default_factory=list)
    is_common_word: bool = False
    """The grammar has other uses for its name."""
    is_users: bool = False
    event: int | None = None
    """What doing it announces, if some card waits for that."""
    state: int = 0
    """What it marks a permanent with, if some card asks about that."""
    is_state: bool = False
    """Permanents become it, and nobody does it."""

    @property
    def readies_spell(self) -> bool:
        """It lets a permanent's second face be cast as a copy."""
        return self.is_state and any("cast a copy of its" in one.text for one in self.examples)

    @cached_property
    def forms(self) -> dict[Form, str]:
        return forms_of(self.name, self.sort in (Sort.ACTION, Sort.EVENT, Sort.KEYWORD))

    def meanings(self, arguments: str, card: str = "") -> Iterator[str]:
        """Its text for these arguments: as this card gives it, then as most others do."""
        votes = Counter(_skeleton(one.text) for one in self.examples)
        ranked = sorted(
            self.examples,
            key=lambda one: (
                not card or one.card != card,
                one.arguments != arguments,
                -votes[_skeleton(one.text)],
                one.arguments.split()[-1:] == ["1"],
            ),
        )
        texts = (self._exchanged(one, arguments) for one in ranked)
        yield from dict.fromkeys(filter(None, texts))

    def _exchanged(self, example: Example, arguments: str) -> str | None:
        old, new = (_ARGUMENT.findall(one) for one in (example.arguments, arguments))
        text: str | None = example.text
        by_name = f"its {self.name} cost" in example.text.lower()
        if by_name and len(old) < len(new):
            old.append(new[-1])
        if len(old) != len(new):
            return None
        for before, after in zip(old, new, strict=True):
            if text is None or before == after:
                continue
            if before.isdecimal():
                text = self._with_number(text, int(before), after)
            else:
                text = _with_words(text, before, after) or (text if by_name else None)
        return text

    def _with_number(self, text: str, old: int, new: str) -> str | None:
        """A number that stays the same in a use with another argument is not the argument."""
        spellings = [str(old), *NUMBER_WORDS[old : old + 1]]
        number = rf"(?<![\w{{+-])(?:{'|'.join(spellings)})(?![\w}}])|\{{{old}\}}"
        runs = rf"(?<!\}})(\{{[WUBRGCE]\}})\1{{{max(old - 1, 0)}}}(?!\{{)"
        ordinal = ORDINALS[old - 1] if 0 < old <= len(ORDINALS) else "(?!)"
        found = list(re.finditer(rf"{number}|{runs}|\b{ordinal}\b", text))
        others = [one.text for one in self.examples if _has_other_number(one.arguments, old)]
        slots = [one for one in found if not any(_around(one) in other for other in others)]
        if not slots and old == 1:
            slots = list(re.finditer(rf"\ban?\b{_COUNTED}", text))
        if not slots:
            return _with_size(text, old, new, others)
        if old > 1 and not others and re.search(rf"[+-]{old}/|/[+-]{old}\b", text):
            return None
        if len(slots) > 1 and (not others or not found):
            return None
        for slot in reversed(slots):
            text = text[: slot.start()] + _spelled_like(slot[0], new) + text[slot.end() :]
        return text


def _with_size(text: str, old: int, new: str, others: list[str]) -> str | None:
    """The number may be that of a boost or of a token's size. A token of 1/1 shows nothing."""
    size = rf"(?<![\w+-])[+-](?:{old}|0)/[+-](?:{old}|0)(?! counter)"
    found = re.findall(size if old == 1 else rf"{size}|(?<![\w+-]){old}/{old}\b", text)
    if len(found) != 1 or str(old) not in found[0] or any(found[0] in other for other in others):
        return None
    pattern = rf"{re.escape(found[0])}(?! counter)"
    return re.sub(pattern, found[0].replace(str(old), new), text)


def _has_other_number(arguments: str, number: int) -> bool:
    return any(one != str(number) for one in re.findall(r"(?<!\{)\b(?:\d+|X)\b", arguments))


def _around(found: re.Match[str]) -> str:
    return found.string[max(found.start() - 1, 0) : found.end() + 6]


def _spelled_like(old: str, new: str) -> str:
    if old in ORDINALS:
        return ORDINALS[int(new) - 1] if new.isdecimal() and 0 < int(new) <= len(ORDINALS) else new
    if old.startswith("{"):
        return f"{{{new}}}" if old[1].isdecimal() else f"{new} {old[:3]}"
    return new


def _with_words(text: str, old: str, new: str) -> str | None:
    """A type may be plural in the keyword and singular in its reminder."""
    old, new = (re.sub(r"^(?:—|(?:an?|for|with|from) )+", "", one) for one in (old, new))
    edges = (r"(?<!\})", r"(?!\{)") if old.startswith("{") else (r"\b", r"\b")
    for before, after in ((old, new), (singular(old), singular(new))):
        flags = 0 if before in ("X", "N") else re.IGNORECASE
        pattern = re.escape(before).join(edges)
        changed, count = re.subn(pattern, after.replace("\\", ""), text, flags=flags)
        if count:
            return changed
    return None


def _skeleton(text: str) -> str:
    numbers = "|".join(NUMBER_WORDS)
    return re.sub(rf"{MANA}|\d+|\b(?:an?|X|{numbers})\b|s\b", "", text)


def forms_of(name: str, is_verb: bool = True) -> dict[Form, str]:
    """A pattern for each way that rules text may spell it."""
    verb, *others = map(re.escape, name.split())
    if not is_verb:
        return {Form.PLAIN: " ".join([verb, *others]) + "s?"}
    rest = "".join(f" {word}" for word in others)
    stem = rf"(?:{verb}{verb[-1]}?|{verb[:-1] if verb[-1] == 'e' else verb})"
    past = rf"(?:{stem}ed|{verb[:-1]}ied)" if verb[-1] == "y" else f"{stem}ed"
    for ending, irregular in _IRREGULAR.items():
        past = f"{verb.removesuffix(ending)}(?:{irregular})" if verb.endswith(ending) else past
    forms = {
        Form.PLAIN: verb + rest,
        Form.THIRD_PERSON: rf"(?:{verb}e?s|{verb[:-1]}ies){rest}",
        Form.PAST: past + rest,
        Form.GERUND: rf"{stem}ing{rest}",
        Form.UNDONE: f"un{past}{rest}",
    }
    if others:
        forms[Form.PAST] += rf"|{past} {others[-1]}|{others[-1]} (?:was|were) {past}"
        forms[Form.TALLY] = rf"{others[-1]}s? you(?:'ve| have)? {past}"
    return forms


def mentions(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(forms_of(name).values())})\b", re.IGNORECASE)


def with_placeholders(text: str) -> str:
    """In one spelling, `N` for a number and `{cost}` for a cost."""
    text = re.sub(r"(?i:[\[{<]cost[]}>])|\bCOST\b", "{cost}", text)
    return re.sub(r"\[N\]|<N>|\bn\b", "N", text)


def split_heading(heading: str) -> tuple[str, str]:
    """The name and the arguments of a mechanic as a user gives it, such as `Flourish N`."""
    words = re.sub(r"(?i) (?:tokens?|counters?)$", "", with_placeholders(plain(heading).strip()))
    number = rf"(?: {PROPER_NAME})? (?:\d+|[NX])(?:[ —]{MANA})?"
    found = re.fullmatch(rf"(.+?)({number}|[ —]{MANA}|—.*)?!?", words)
    name, arguments = (found[1], found[2] or "") if found else (words, "")
    return re.sub(r" (?:an? (?:card|creature|permanent)|it)$", "", name.lower()), arguments.strip()


@dataclass
class Glossary:
    mechanics: dict[tuple[Sort, str], Mechanic] = field(default_factory=dict)
    known: tuple[str, ...] = ()
    """The set's mechanics that the grammar has."""
    types: frozenset[str] = frozenset()
    """The subtypes that several of the set's cards have."""
    lacks: dict[tuple[Sort, str], str] = field(default_factory=dict)
    """The words of each mechanic tried so far that do not compile."""

    def get(self, sort: Sort, name: str) -> Mechanic | None:
        return self.mechanics.get((sort, name.lower()))

    def find(self, sort: Sort, words: str) -> tuple[Mechanic, str] | None:
        """The mechanic that these marked words name, and their arguments."""
        for mechanic, _, pattern in self._patterns:
            if mechanic.sort == sort and (found := re.match(rf"(?i:{pattern})(?![\w-])", words)):
                return mechanic, words[found.end() :].strip(" !")
        return None

    @cached_property
    def _patterns(self) -> list[tuple[Mechanic, Form, str]]:
        """The longest names first."""
        spoken = (
            one for one in self.mechanics.values() if one.sort not in (Sort.TOKEN, Sort.LABEL)
        )
        return [
            (mechanic, form, pattern)
            for mechanic in sorted(spoken, key=lambda one: -len(one.name))
            for form, pattern in reversed(mechanic.forms.items())
        ]

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        groups = (f"({_in_text(*entry)})" for entry in self._patterns)
        return re.compile("|".join(groups), re.MULTILINE)

    def marked(self, text: str, names: tuple[str, ...] = ()) -> str:
        """With each mention of a mechanic made one word, which no rule takes for another."""
        if not self._patterns:
            return text
        own = [found.span() for name in names for found in re.finditer(re.escape(name), text)]

        def mark(found: re.Match[str]) -> str:
            if any(start <= found.start() < end for start, end in own):
                return found[0]
            mechanic, form, _ = self._patterns[(found.lastindex or 1) - 1]
            if form == Form.PLAIN:
                form = _PLAIN_FORMS.get(mechanic.sort, form)
            return marked(form, found[0])

        return self._mention.sub(mark, text)


_PLAIN_FORMS = {
    Sort.KEYWORD: Form.KEYWORD,
    Sort.KIND: Form.KIND,
    Sort.BOON: Form.BOON,
    Sort.CONDITION: Form.BOON,
    Sort.COUNTER: Form.COUNTER,
}


def _in_text(mechanic: Mechanic, form: Form, pattern: str) -> str:
    """In mid-sentence, a capital makes it a name or a subtype."""
    words = rf"(?:(?:{STARTS}|(?<=, ))(?=[A-Z])|(?<![\w'-])(?=[a-z]))(?i:{pattern})(?![\w-])"
    if mechanic.sort == Sort.COUNTER:
        return rf"{words}(?= counters?\b)"
    words += r"(?! counters?\b| tokens?\b)"
    if mechanic.sort != Sort.KEYWORD:
        return words + (r"(?= [\dX{]|[.,])" if mechanic.is_common_word else "")
    if form != Form.PLAIN:
        is_unused = form == Form.THIRD_PERSON and mechanic.event is None
        return "(?!)" if mechanic.is_common_word or is_unused else words
    whole_line = rf"^{words}[^.,:(\n]*?(?= \(|$)"
    if mechanic.is_common_word:
        before = r"(?:(?<=has )|(?<=have )|(?<=gains )|(?<=gain )|(?<=with )|(?<=its ))"
        words = rf"(?:{before}{words}|(?:^|(?<=, )){words}(?=—|, |$| [\dX{{(]))"
    return f"{whole_line}|{words}{_KEYWORD_ARGUMENTS}"
