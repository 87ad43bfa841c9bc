"""Rules text of the usual worth, to play in place of what could not be read.

It goes by the kind of ability, by the words in it that can be recognised, and by how much of the
card's cost is left to explain. A drawback gets none.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from draftbot.cards.card import Card, Face
from draftbot.games.magic.parser.explanations import keywords_in
from draftbot.games.magic.parser.glossary import MANA, Glossary, mentions
from draftbot.games.magic.parser.mechanics import unread_share
from draftbot.games.magic.parser.text import (
    LONGEST_TEXT,
    names_of,
    plain,
    without_names,
    without_reminders,
)

_REMOVAL = "destroy target creature an opponent controls"
_CARD, _TRIFLE = "draw a card", "scry 1"
_COUNTER = "put a +1/+1 counter on this creature"
_MOSTLY_UNREAD, _CHEAPEST_TOKEN, _LARGEST_TOKEN = 0.65, 3, 6
_FAIR_SIZE_A_MANA, _COST_OF_A_FINISHER = 1.5, 6
_OTHERS = r"(?![^.]*(?:you control|you own|graveyard|library|card))"
# The first that fits is taken. `\1` and `\2` are as in `re.sub`.
_BY_WORDS = (
    (rf"(?:destroy|exile) (?:all|each) (?:other )?(?:creature|nonland){_OTHERS}", "destroy all creatures"),
    (rf"(?:destroy|exile|gain control of) [^.]*target[^.]* (?:creature|permanent){_OTHERS}(?![^.]*end of turn)", _REMOVAL),
    (r"(?:opponent|player) sacrifices", "each opponent sacrifices a creature"),
    (r"\bfights?\b|you control deals damage equal to", "target creature you control fights target creature an opponent controls"),
    (r"deals? ([1-7]) damage to (?:any|[^.]*(?:creature|permanent))", r"~ deals \1 damage to target creature an opponent controls"),
    (r"damage[^.]* to (?:any|[^.]*creature)", "~ deals 3 damage to target creature an opponent controls"),
    (r"gets? -\w+/-[1-9x]", "target creature an opponent controls gets -2/-2 until end of turn"),
    (r"^counter (?:\w+ ){0,3}target [^.]*spell", "counter target spell"),
    (r"graveyard[^.]* (?:to|onto) the battlefield", "return a creature card from your graveyard to the battlefield"),
    (r"graveyard[^.]* (?:to|into) your hand", "return a creature card from your graveyard to your hand"),
    (r"target [^.]* owners?'s? (?:hand|library)", "return target creature an opponent controls to its owner's hand"),
    (r"create[^.]*? ([1-6]/[1-6]) [^.]*with flying", r"create a \1 colorless creature token with flying"),
    (r"create (two|three) [^.]*?([1-6]/[1-6]) ", r"create \1 \2 colorless creature tokens"),
    (r"create[^.]*? ([1-6]/[1-6]) ", r"create a \1 colorless creature token"),
    (r"create[^.]* (?:copy|copies|creature tokens?)|onto the battlefield(?! tapped)", "create a 2/2 colorless creature token"),
    (r"draws? (?:two|three|x|that many)|draw cards", "draw two cards"),
    (r"draw a card|(?:into|to) your hand|may (?:play|cast)|search your|copy |create ", _CARD),
    (r"(?:opponent|player) discards", "each opponent discards a card"),
    (r"\+1/\+1 counter", "put a +1/+1 counter on a creature you control"),
    (r"-1/-1 counter", "put a -1/-1 counter on target creature an opponent controls"),
    (r"creatures you control get \+", "creatures you control get +1/+1 until end of turn"),
    (r"gets? \+", "target creature you control gets +2/+2 until end of turn"),
    (r"\btap [^.]*target|stun counter", "tap target creature an opponent controls"),
    (r"damage to (?:each|target|that) (?:opponent|player)|(?:opponent|player) loses", "each opponent loses 2 life"),
    (r"gains? [^.]*life", "you gain 3 life"),
)  # fmt: skip
_STATIC_BY_WORDS = (
    (r"^enchanted [^.]*(?:can't attack|loses all|doesn't untap|gets -)", "Enchanted creature can't attack or block."),
    (r"^(enchanted|equipped) [^.]*gets (\+\d/\+\d)", r"\1 creature gets \2."),
    (r"^(enchanted|equipped) creature", r"\1 creature gets +1/+1."),
    (r"you control (?:[\w ]+ )?(?:gets?|ha(?:ve|s)) ", "Other creatures you control get +1/+0."),
)  # fmt: skip
_DRAWBACK = re.compile(
    r"^(?:~|this \w+|it) (?:can't (?:attack|block)|doesn't untap|enters tapped|attacks each|gets -)"
    r"|^(?:then )?(?:you lose|you can't|sacrifice|discard|skip|exile (?:it|them|~|this|those)|unattach|return (?:~|this))"
    r"|^(?:spend|activate|cast this spell|only)\b|additional cost|more to cast|upkeep \{|damage to you\b"
    r"|(?:opponents?|its controller|its owner|that player) (?:may (?:play|cast|search)|gains?|creates|draws)"
    r"|lose the game|^echo|^vanishing|^fading|^champion"
)
_ASIDE = re.compile(
    r"^(?:then )?(?:put the rest|shuffle|choose|reveal|look at|you may choose|you may look|this effect)"
    r"|can't be (?:copied|countered|prevented)|^companion|^partner|^a deck|^learn$"
)
"""It has no worth of its own."""
_UNCERTAIN = re.compile(r"^(?:then )?(?:if|otherwise|when you do)\b|\binstead\b")
_SETS_OFF = {
    "scry": r"you scry",
    "draw": r"draws? a card",
    "you gain": r"gains? life",
    "loses 2 life": r"loses life",
    "counter on": r"counters? (?:on|is put|are put)",
    "create": r"(?:another|one or more|a) (?!nontoken)(?:other )?(?:creature|token|permanent)s? [\w ]*enter",
}
"""A stand-in's words, and those of a trigger that it would set off again without end."""
_LABEL = r"(?:• )?(?:[^.:]{1,40} — )?"


class StandIns(NamedTuple):
    card: Card
    """With them in its text."""
    added: tuple[str, ...]
    is_recognised: bool
    """Some of them follow the card's own words."""


def with_stand_ins(card: Card, left_out: Sequence[str], glossary: Glossary) -> StandIns:
    writer = _Writer(left_out, glossary, unread_share(card, left_out, glossary) >= _MOSTLY_UNREAD)
    faces = tuple(replace(face, text=writer.text_of(face)) for face in card.faces)
    return StandIns(replace(card, faces=faces), tuple(writer.added), writer.is_recognised)


def _body_is_worth_its_cost(face: Face) -> bool:
    """The rest of such a creature is seldom worth much."""
    if "Creature" not in face.types or not (face.power.isdecimal() and face.toughness.isdecimal()):
        return False
    flies = bool(re.search(r"(?im)^(?:\w+, )*flying\b", face.text))
    size = int(face.power) * (1 + flies) + int(face.toughness)
    return face.cost.value < _COST_OF_A_FINISHER and size > _FAIR_SIZE_A_MANA * face.cost.value


def _sets_off(effect: str, line: str) -> bool:
    trigger = re.match(f"{_LABEL}Whenever ([^,]*)", line)
    if not trigger or "only once" in line:
        return False
    return any(
        words in effect and re.search(event, trigger[1]) for words, event in _SETS_OFF.items()
    )


class _Writer:
    def __init__(self, left_out: Sequence[str], glossary: Glossary, is_mostly_unread: bool) -> None:
        self.added: list[str] = []
        self.is_recognised = False
        self._left_out, self._glossary = left_out, glossary
        self._face, self._is_mostly_unread = Face(""), is_mostly_unread
        self._first_line = ""
        """Of the ability being written, whose modes have lines of their own."""

    def text_of(self, face: Face) -> str:
        self._face = face
        lines = without_reminders(plain(face.text[:LONGEST_TEXT])).splitlines()
        written: list[str] = []
        has_lost_modes = False
        for line in map(str.strip, lines):
            self._first_line = self._first_line if line.startswith("•") else line
            if not (has_lost_modes and line.startswith("•")):
                has_lost_modes = line.endswith("—") and self._is_whole(line)
                modes = (
                    lines[lines.index(line) + 1 :][:1] if has_lost_modes and line in lines else []
                )
                written.append(self._line(line, " ".join(modes)))
        return "\n".join(written)

    @property
    def _is_spell(self) -> bool:
        return not {"Instant", "Sorcery"}.isdisjoint(self._face.types)

    def _is_whole(self, line: str) -> bool:
        body = re.sub(f"^{_LABEL}", "", line).rstrip(".")
        return any(body in quote for quote in map(without_reminders, self._left_out))

    def _line(self, line: str, first_mode: str) -> str:
        quotes = [
            quote for quote in map(without_reminders, self._left_out) if quote and quote in line
        ]
        if not quotes:
            return line
        if mana := self._mana_ability(line, quotes):
            return mana
        if self._is_whole(line) and not line.startswith("•"):
            return self._ability(line, f"{line} {first_mode}") or line
        quotes.sort(key=line.index)
        is_repeated = ":" in line or bool(re.match(f"{_LABEL}(?:Whenever|At )", line))
        is_static = not (
            self._is_spell or is_repeated or re.match(rf"•|[IV, ]+ —|{_LABEL}When", line)
        )
        if is_static:
            return f"{line}\n{self._ability(quotes[0], ' '.join(quotes))}"
        effect = self._effect(quotes, is_repeated)
        if not effect or _sets_off(effect, self._first_line):
            return line
        self.added.append(effect)
        for quote in quotes[1:]:
            line = re.sub(rf" {re.escape(quote)}\.?", "", line)
        bullet = "• " if quotes[0].startswith("•") else ""
        return line.replace(
            quotes[0], bullet + effect + ("." if quotes[0].endswith('."') else ""), 1
        )

    def _mana_ability(self, line: str, quotes: Sequence[str]) -> str:
        """One mana, of the first kind that it names."""
        found = re.match(rf"{_LABEL}\{{T\}}: (Add [^.]*)", line)
        if not found or not any(found[1] in quote for quote in quotes):
            return ""
        symbol = re.search(r"\{[WUBRGC]\}", found[1])
        self.is_recognised = True
        self.added.append(f"{{T}}: Add {symbol[0] if symbol else 'one mana of any color'}")
        return f"{self.added[-1]}."

    def _words(self, text: str) -> str:
        """In lower case, and with what its unread keywords stand for."""
        text = re.sub(f"^{_LABEL}", "", without_names(text, names_of(self._face))).lower()
        named = (
            one for one in self._glossary.mechanics.values() if mentions(one.name).search(text)
        )
        return " ".join([text, *(one.examples[0].text.lower() for one in named if one.examples)])

    def _recognised(self, words: str, table: Sequence[tuple[str, str]] = _BY_WORDS) -> str:
        for pattern, text in table:
            if found := re.search(pattern, words):
                self.is_recognised = True
                return found.expand(text)
        return ""

    def _effect(self, quotes: Sequence[str], is_repeated: bool) -> str:
        """One for all that an ability lacks, since its sentences lean on each other."""
        parts = list(map(self._words, quotes))
        worth = [part for part in parts if not _DRAWBACK.search(part) and not _ASIDE.search(part)]
        if not worth:
            return ""
        if _UNCERTAIN.search(parts[0]):
            return _TRIFLE
        effect = self._recognised(". ".join(parts))
        return (effect or _TRIFLE) if is_repeated else self._for_its_cost(effect or self._usual)

    @property
    def _usual(self) -> str:
        if _body_is_worth_its_cost(self._face):
            return _TRIFLE
        return _COUNTER if "Creature" in self._face.types else _CARD

    def _for_its_cost(self, effect: str) -> str:
        """A card is too little for all of a dear spell, which plays as a plain creature instead."""
        cost = self._face.cost.value + 2 * self._face.cost.x_count
        is_all = self._is_mostly_unread and not self.added and "Creature" not in self._face.types
        if effect != _CARD or not is_all or cost < _CHEAPEST_TOKEN:
            return effect
        size = min(cost, _LARGEST_TOKEN)
        return f"create a {size}/{size} colorless creature token"

    def _ability(self, line: str, text: str) -> str:
        """For one of which not even the cost or the trigger was read. It gives its effect once."""
        words = self._words(text)
        is_trigger = words.startswith(("when", "at "))
        cost, colon, rest = words.partition(": ")
        is_activated = bool(colon) and '"' not in cost and not is_trigger and not keywords_in(line)
        body = rest if is_activated else words.partition(", ")[2] if is_trigger else words
        if _DRAWBACK.search(body) or (_ASIDE.search(body) and "•" not in body and ". " not in body):
            return ""
        written = self._other_cost(line, words) or ("" if self._is_spell else self._static(words))
        if not written:
            is_rider = self._is_spell and bool(_UNCERTAIN.search(words) or keywords_in(line))
            is_rule = not (is_trigger or is_activated or self._is_spell or keywords_in(line))
            effect = (
                _TRIFLE if is_rider else (not is_rule and self._recognised(body)) or self._usual
            )
            if not is_activated:
                effect = (
                    _TRIFLE if _body_is_worth_its_cost(self._face) else self._for_its_cost(effect)
                )
            if is_activated:
                paid = re.findall(r"\{[^{}]*[wubrgc\d]\}", cost)
                written = f"{''.join(paid).upper() or '{2}'}: {effect}. Activate only once."
            elif self._is_spell:
                written = f"{effect}."
            else:
                written = f"When this permanent enters, {effect}."
        self.added.append(written.rstrip("."))
        return written

    def _other_cost(self, line: str, words: str) -> str:
        cost = re.search(MANA, line)
        if cost and keywords_in(line) and self._is_spell and "from your graveyard" in words:
            self.is_recognised = True
            return f"Flashback {cost[0]}"
        return ""

    def _static(self, words: str) -> str:
        if words.startswith(("when", "at ")) or ": " in words.partition('"')[0]:
            return ""
        if "*" in self._face.power + self._face.toughness and re.match(
            r"\S+ (?:power|toughness)", words
        ):
            self.is_recognised = True
            size = max(self._face.cost.value - 1, 1)
            power, toughness = (
                size * ("*" in one) for one in (self._face.power, self._face.toughness)
            )
            return f"This creature gets +{power}/+{toughness}."
        return self._recognised(words, _STATIC_BY_WORDS)
