"""Compiled cards as JSON, in words that depend on neither the code's names nor its numbers.

`LAYOUT` names each stored key. A vocabulary's member is stored as its name in lower case, unless
`RENAMED` says otherwise, and a mask as a list of such words.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from draftbot.games.magic import description, vocabulary
from draftbot.games.magic.description import HIGHEST, LOWEST, CompiledCard
from draftbot.games.magic.vocabulary import CONTROLLER_OF, TARGET_SLOTS, TARGETS

VOCABULARIES: dict[str, Iterable[IntEnum]] = {
    "zone": vocabulary.Zone,
    "trait": (*vocabulary.Trait, *vocabulary.RareTrait),
    "status": vocabulary.Status,
    "counter": vocabulary.Counter,
    "event": vocabulary.Event,
    "side": vocabulary.Side,
    "relation": vocabulary.Relation,
    "subject": vocabulary.Subject,
    "measure": vocabulary.Measure,
    "op": vocabulary.Op,
    "flag": vocabulary.EffectFlag,
    "duration": vocabulary.Duration,
    "kind": vocabulary.Kind,
    "rule": vocabulary.Rule,
    "step": vocabulary.Step,
}
RENAMED = {
    ("trait", "CREWS_STRONGER"): "pilot",
    ("zone", "LOOKED_AT"): "pool",
    ("subject", "LOOKED_AT"): "pool",
}
"""The stored word of each member that was renamed after tables first held it."""

CLASSES: dict[str, type] = {
    "card": description.CompiledCard,
    "definition": description.Definition,
    "ability": description.Ability,
    "target": description.Target,
    "effect": description.Effect,
    "term": description.Term,
    "filter": description.Filter,
}
_REQUIRED = object()


class Field(NamedTuple):
    shape: str
    of: str = ""
    """The vocabulary of its words, or the kind of its parts."""
    default: Any = _REQUIRED
    """The stored value that a missing key stands for."""
    attribute: str = ""
    """Its name in `description`, if that is not its key."""


SUBJECT = Field("subject", "subject", ["self"])
VALUE = Field("value")
"""Its shape depends on the op or the measure; see `value_field`."""
_NUMBER, _TEXTS = Field("plain", default=0), Field("texts", default=[])
_TRAITS, _STATUS = Field("bits", "trait", []), Field("bits", "status", [])
_FILTERS = Field("parts", "filter", [])
_ZERO = Field("parts", "term", [{"measure": "constant"}])
_ONE = Field("parts", "term", [{"measure": "constant", "value": 1}])
LAYOUT: dict[str, dict[str, Field]] = {
    "card": {
        "definition": Field("part", "definition"),
        "support": Field("plain"),
        "ignored": _TEXTS,
        "stand_in": Field("part", "definition", None),
        "stands_in": _TEXTS,
        "unread": Field("plain", default=0.0),
        "mechanics": _TEXTS,
        "unread_mechanics": Field("pairs", default={}),
    },
    "definition": {
        "label": Field("plain"),
        "traits": _TRAITS,
        "subtypes": _TEXTS,
        "mana_value": _NUMBER,
        "power": _NUMBER,
        "toughness": _NUMBER,
        "mana_amount": Field("plain", default=1),
        "abilities": Field("parts", "ability", []),
        "back": Field("part", "definition", None),
        "tags": _TEXTS,
    },
    "ability": {
        "kind": Field("word", "kind"),
        "effects": Field("parts", "effect", []),
        "targets": Field("parts", "target", []),
        "mana": Field("plain", default=""),
        "zone": Field("word", "zone", "battlefield"),
        "rules": Field("bits", "rule", []),
        "condition": _ONE,
        "discount": _ZERO,
        "event": Field("word", "event", "enters"),
        "filters": _FILTERS,
        "status": _STATUS,
        "face": Field("part", "definition", None),
        "modes": Field("parts", "ability", []),
        "proviso": _ONE,
    },
    "target": {"filters": _FILTERS, "optional": Field("plain", default=False)},
    "effect": {
        "op": Field("word", "op"),
        "subject": SUBJECT,
        "amount": _ONE,
        "value": VALUE,
        "filters": _FILTERS,
        "how": Field("bits", "flag", []),
        "toughness": _ZERO,
        "duration": Field("word", "duration", "forever"),
        "agent": SUBJECT,
        "traits": _TRAITS,
        "lost_traits": _TRAITS,
        "subtypes": _TEXTS,
        "ability": Field("part", "ability", None),
        "token": Field("part", "definition", None),
    },
    "term": {
        "measure": Field("word", "measure"),
        "value": VALUE,
        "subject": SUBJECT,
        "filters": _FILTERS,
    },
    "filter": {
        "zones": Field("zones", "zone", ["battlefield", "lands"]),
        "side": Field("word", "side", "either"),
        "relation": Field("word", "relation", "any"),
        "all_traits": _TRAITS,
        "any_traits": _TRAITS,
        "no_traits": _TRAITS,
        "any_subtypes": _TEXTS,
        "no_subtypes": _TEXTS,
        "all_status": _STATUS,
        "no_status": _STATUS,
        "stat": Field("word", "measure", "end"),
        "low": Field("plain", default=LOWEST),
        "high": Field("plain", default=HIGHEST),
        "low_plus": Field("part", "term", None),
        "high_plus": Field("part", "term", None),
        "any_tags": _TEXTS,
        "no_tags": _TEXTS,
    },
}
_EFFECT_VALUES = {
    "move": Field("word", "zone"),
    "counter_spell": Field("word", "zone"),
    "counters": Field("word", "counter"),
    "announce": Field("word", "event"),
    "mark": _STATUS,
    "add_mana": _TRAITS,
}
_TERM_VALUES = {
    "counters": Field("word or any", "counter"),
    "zone_size": Field("word", "zone"),
    "happened": Field("word", "event"),
    "greatest": Field("word", "measure"),
    "least": Field("word", "measure"),
    "total": Field("word", "measure"),
    "different": Field("word", "measure"),
}


def value_field(part: str, stored: dict[str, Any]) -> Field:
    if part == "effect":
        return _EFFECT_VALUES.get(stored["op"], _NUMBER)
    return _TERM_VALUES.get(stored["measure"], _NUMBER)


def compared_vocabularies(part: str, stored: dict[str, Any]) -> Iterator[tuple[Any, str]]:
    """The constants in an ability's condition that stand for a step or a zone, and which."""
    if part != "ability":
        return
    compared = {"step": "step"}
    if stored.get("event") == "leaves":
        compared["event_amount"] = "zone"
    terms = stored.get("condition", [])
    for left, right, sign in zip(terms, terms[1:], terms[2:], strict=False):
        for constant, other in ((left, right), (right, left)):
            is_comparison = (sign["measure"], constant["measure"]) == ("at_least", "constant")
            if is_comparison and other["measure"] in compared:
                yield constant, compared[other["measure"]]


@cache
def words_of(name: str) -> dict[int, str]:
    return {
        member.value: RENAMED.get((name, member.name), member.name.lower())
        for member in VOCABULARIES[name]
    }


@cache
def numbers_of(name: str) -> dict[str, int]:
    return {word: number for number, word in words_of(name).items()}


def to_json(value: Any, part: str = "card") -> dict[str, Any]:
    stored: dict[str, Any] = {}
    for key, field in LAYOUT[part].items():
        shape = value_field(part, stored) if field is VALUE else field
        written = _written(getattr(value, field.attribute or key), shape)
        if written != shape.default:
            stored[key] = written
    for term, name in compared_vocabularies(part, stored):
        term["value"] = words_of(name)[term.get("value", 0)]
    return stored


def _written(value: Any, field: Field) -> Any:
    match field.shape:
        case "word":
            return words_of(field.of)[value]
        case "word or any":
            return "any" if value < 0 else words_of(field.of)[value]
        case "bits":
            bits = (1 << bit for bit in range(value.bit_length()) if value >> bit & 1)
            return sorted(words_of(field.of)[bit] for bit in bits)
        case "zones":
            return sorted(word for zone, word in words_of("zone").items() if value >> zone & 1)
        case "subject":
            words = ["controller_of"] if value & CONTROLLER_OF else []
            if value & TARGETS:
                return words + [f"target_{n + 1}" for n in range(TARGET_SLOTS) if value >> n & 1]
            return [*words, words_of("subject")[value & ~CONTROLLER_OF]]
        case "part":
            return None if value is None else to_json(value, field.of)
        case "parts":
            return [to_json(inner, field.of) for inner in value]
        case "texts":
            return list(value)
        case "pairs":
            return dict(value)
    return value


def from_json(stored: dict[str, Any]) -> CompiledCard:
    """Raises KeyError, TypeError or ValueError if it is damaged."""
    card: CompiledCard = _read_part(stored, "card")
    return card


def _read_part(stored: dict[str, Any], part: str) -> Any:
    for term, name in compared_vocabularies(part, stored):
        term["value"] = numbers_of(name)[term["value"]]
    values = dict(_defaults(part))
    for key, value in stored.items():
        field = LAYOUT[part][key]
        shape = value_field(part, stored) if field is VALUE else field
        values[field.attribute or key] = _read(value, shape)
    return CLASSES[part](**values)


@cache
def _defaults(part: str) -> dict[str, Any]:
    return {
        field.attribute or key: _read(field.default, field)
        for key, field in LAYOUT[part].items()
        if field.default is not _REQUIRED
    }


def _read(value: Any, field: Field) -> Any:
    match field.shape:
        case "word":
            return numbers_of(field.of)[value]
        case "word or any":
            return -1 if value == "any" else numbers_of(field.of)[value]
        case "bits":
            return sum({numbers_of(field.of)[word] for word in value})
        case "zones":
            return sum({1 << numbers_of("zone")[word] for word in value})
        case "subject":
            return _read_subject(value)
        case "part":
            return None if value is None else _read_part(value, field.of)
        case "parts":
            return tuple(_read_part(inner, field.of) for inner in value)
        case "texts":
            return tuple(value)
        case "pairs":
            return tuple(dict(value).items())
    return value


def _read_subject(words: list[str]) -> int:
    slots = {f"target_{n + 1}": TARGETS | 1 << n for n in range(TARGET_SLOTS)}
    numbers = numbers_of("subject") | slots | {"controller_of": CONTROLLER_OF}
    subject = 0
    for word in words:
        subject |= numbers[word]
    return subject
