"""Laying card descriptions out as the engine's table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, reduce
from operator import or_
from typing import Any

import numpy as np

from draftbot.cards.mana import COLORS, parse_cost
from draftbot.core.errors import DraftbotError
from draftbot.engine_kit.records import dtype_of, new_records
from draftbot.games.magic import description as said
from draftbot.games.magic.engine.basics import event_bit
from draftbot.games.magic.parser.stock import ward
from draftbot.games.magic.parser.terms import is_creature_type
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    ABILITY_TRAITS,
    INSPECTS_ARRIVALS,
    PERMANENT_TYPES,
    TARGET_SLOTS,
    WORD_BITS,
    Event,
    Kind,
    Measure,
    Relation,
    Rule,
    Trait,
    Zone,
    union,
)

FACE_DOWN = said.Definition("face-down creature", Trait.CREATURE, power=2, toughness=2)
_DISGUISED = replace(FACE_DOWN, abilities=(ward("{2}"),))
_WORD = (1 << WORD_BITS) - 1
_SAME_COST_RULES = union(
    Rule.INSTANT_SPEED, Rule.TAPS, Rule.ONCE_A_TURN, Rule.ONCE, Rule.EXILE_AFTER, Rule.ADVENTURE,
    Rule.MODAL,
)  # fmt: skip
_FIXED = (Relation.ANY, Relation.SELF, Relation.OTHER, Relation.HOST, Relation.NOT_HOST)
Row = dict[str, Any]


class TableFullError(DraftbotError):
    def __init__(self, fitting: int) -> None:
        super().__init__("these cards are too many or too varied to be simulated together.")
        self.fitting = fitting
        """How many of the first cards one table can hold."""


def color_bits(colors: Iterable[str]) -> int:
    return sum(1 << COLORS.index(color) for color in set(colors))


def _mask(bits: Iterable[int]) -> int:
    return reduce(or_, (1 << bit for bit in bits), 0)


def _asked_about(names: tuple[str, ...], bits: dict[str, int]) -> int:
    return _mask(bits.setdefault(name, len(bits)) for name in names)


@cache
def _needs(cost: str) -> tuple[tuple[int, int], ...]:
    """Hall's conditions: a cost is payable if each union of its pips has enough sources."""
    pips = [color_bits(pip) for pip in parse_cost(cost).pips]
    unions: set[int] = set()
    for pip in pips:
        unions |= {pip, *(pip | union for union in unions)}
    return tuple((union, sum(pip | union == union for pip in pips)) for union in sorted(unions))


def _fields(part: object) -> Row:
    """With each mask of traits split into the engine's two words."""
    row = dict(vars(part))
    for name, mask in vars(part).items():
        if name.endswith("traits"):
            row[name], row[f"rare_{name}"] = mask & _WORD, mask >> WORD_BITS
    return row


def _blank_first() -> list[Row]:
    return [{}]


class LinkedCards:
    """`table` is a batch of one `Table`; `index` finds a card in it, and the lists describe it.

    Raises TableFullError. Some 700 cards of many sets ask about more subtypes than a mask has bits.
    """

    def __init__(self, cards: Mapping[str, said.Definition]) -> None:
        self._rows: dict[str, list[Row]] = defaultdict(_blank_first)
        self._known: dict[tuple[str, object], int] = {}
        self._subtypes: dict[str, int] = {}
        self._tags: dict[str, int] = {}
        self._kin: dict[str, int] = {}
        self.definitions = [said.Definition("")]
        self.abilities: dict[int, said.Ability] = {}
        self._rows["terms"] = []
        self._amount(said.ONE)
        face_down, disguised = self._card(FACE_DOWN), self._card(_DISGUISED)
        self.index: dict[str, int] = {}
        for name, card in cards.items():
            place = self._card(card)
            if self._is_overfull:
                raise TableFullError(len(self.index))
            self.index[name] = place
        self.table = new_records(Table, 1)
        self._rows["cards"][0]["traits"] = Trait.PLAYER
        self.table["face_down"], self.table["face_down_warded"] = face_down, disguised
        self.table["card_count"] = len(self._rows["cards"])
        self.table["ability_count"] = len(self._rows["abilities"])
        self.table["creature_types"] = self._subtype_mask(("*",))
        for part, rows in self._rows.items():
            self._write(self.table[part][0], rows)

    @property
    def _is_overfull(self) -> bool:
        return max(len(self._subtypes), len(self._tags)) > WORD_BITS or any(
            len(rows) > dtype_of(Table)[part].shape[0] for part, rows in self._rows.items()
        )

    def _write(self, records: Any, rows: list[Row]) -> None:
        for name in records.dtype.names:
            blank = np.zeros(records[name].shape[1:], int).tolist()
            values = [row.get(name, blank) for row in rows]
            if name == "subtypes":
                # Only the subtypes that some filter asks about get a bit, so these come last.
                values = [self._subtype_mask(names or ()) for names in values]
            elif name == "tags":
                values = [
                    _mask(self._tags[tag] for tag in tags or () if tag in self._tags)
                    for tags in values
                ]
            records[name][: len(rows)] = values

    def _subtype_mask(self, names: tuple[str, ...]) -> int:
        return _mask(
            bit
            for name, bit in self._subtypes.items()
            if name in names or ("*" in names and is_creature_type(name))
        )

    def _kin_of(self, card: said.Definition) -> list[int]:
        if "*" in card.subtypes:
            return [_WORD, _WORD]
        names = () if card.traits & Trait.PLANESWALKER else card.subtypes
        types = (name for name in names if is_creature_type(name))
        kin = _mask(self._kin.setdefault(name, len(self._kin)) % (2 * WORD_BITS) for name in types)
        return [kin & _WORD, kin >> WORD_BITS]

    def _reserve(self, part: str, count: int) -> range:
        start = len(self._rows[part])
        self._rows[part] += [{} for _ in range(count)]
        return range(start, start + count)

    def _shared(self, part: str, key: object, count: int) -> tuple[int, bool]:
        """Where these rows are, and whether they have yet to be filled in."""
        if is_new := (part, key) not in self._known:
            self._known[part, key] = self._reserve(part, count).start
        return self._known[part, key], is_new

    def _filter(self, filters: said.Filters) -> int:
        if not filters:
            return 0
        at, is_new = self._shared("filters", filters, 1)
        if is_new:
            first = filters[0]
            self._rows["filters"][at] = _fields(first) | {
                "is_rare": (first.all_traits | first.any_traits | first.no_traits) > _WORD
                or bool(first.any_tags or first.no_tags),
                "any_subtypes": _asked_about(first.any_subtypes, self._subtypes),
                "no_subtypes": _asked_about(first.no_subtypes, self._subtypes),
                "any_tags": _asked_about(first.any_tags, self._tags),
                "no_tags": _asked_about(first.no_tags, self._tags),
                "low_plus": self._amount((first.low_plus,)) if first.low_plus else -1,
                "high_plus": self._amount((first.high_plus,)) if first.high_plus else -1,
                "every_zone": reduce(or_, (card_filter.zones for card_filter in filters)),
                "alternative": self._filter(filters[1:]),
            }
        return at

    def _amount(self, amount: said.Amount) -> int:
        at, is_new = self._shared("terms", amount, len(amount) + 1)
        if is_new:
            for offset, term in enumerate((*amount, said.Term(Measure.END))):
                self._rows["terms"][at + offset] = vars(term) | {
                    "filter": self._filter(term.filters)
                }
        return at

    def _effect(self, effect: said.Effect) -> Row:
        return _fields(effect) | {
            "effect_flags": effect.how,
            "amount": self._amount(effect.amount),
            "toughness": self._amount(effect.toughness),
            "filter": self._filter(effect.filters),
            "ability": self._abilities([effect.ability], 24).start if effect.ability else 0,
            "token": self._card(effect.token) if effect.token else 0,
        }

    def _abilities(self, abilities: Iterable[said.Ability], first_bit: int = 0) -> range:
        abilities = list(abilities)
        places = self._reserve("abilities", len(abilities))
        wordings = list(map(_wording, abilities))
        for at, ability, wording in zip(places, abilities, wordings, strict=True):
            self.abilities[at] = ability
            effects = self._reserve("effects", len(ability.effects))
            for place, effect in zip(effects, ability.effects, strict=True):
                self._rows["effects"][place] = self._effect(effect)
            cost, needs, modes = (
                parse_cost(ability.mana),
                _needs(ability.mana),
                self._abilities(ability.modes, 16),
            )
            first_need, _ = self._shared("needs", needs, len(needs))
            for offset, (colors, count) in enumerate(needs):
                self._rows["needs"][first_need + offset] = {"colors": colors, "count": count}
            targets = [self._filter(target.filters) for target in ability.targets]
            self._rows["abilities"][at] = vars(ability) | {
                "bit": 1 << (first_bit + wordings.index(wording)) % 31,
                "filter": self._filter(ability.filters),
                "condition": self._amount(ability.condition),
                "proviso": self._amount(ability.proviso),
                "discount": self._amount(ability.discount) if ability.discount != said.ZERO else -1,
                "face": self._card(ability.face) if ability.face else 0,
                "first_effect": effects.start,
                "end_effect": effects.stop,
                "first_mode": modes.start,
                "end_mode": modes.stop,
                "generic": cost.value - len(cost.pips),
                "pips": len(cost.pips),
                "colors": color_bits("".join(cost.pips)),
                "x_count": cost.x_count,
                "first_need": first_need,
                "end_need": first_need + len(needs),
                "target_count": len(targets),
                "optional_targets": _mask(
                    n for n, target in enumerate(ability.targets) if target.optional
                ),
                "targets": targets + [0] * (TARGET_SLOTS - len(targets)),
            }
        return places

    def _card(self, card: said.Definition) -> int:
        at, is_new = self._shared("cards", card, 1)
        if not is_new:
            return at
        self.definitions.append(card)
        abilities = self._abilities(card.abilities)
        plays = list(_plays(card))
        triggers = [ability for ability in card.abilities if ability.kind == Kind.TRIGGERED]
        only_mana = card.traits & PERMANENT_TYPES == Trait.LAND and all(
            ability.kind in (Kind.CAST, Kind.AS_ENTERS) or ability.zone != Zone.BATTLEFIELD
            for ability in card.abilities
        )
        cost = next((play.mana for play in plays if play.kind == Kind.CAST), "")
        self._rows["cards"][at] = _fields(card) | {
            "kin": self._kin_of(card),
            "tags": card.all_tags,
            "events": union(*(event_bit(trigger.event) for trigger in triggers)),
            "kinds": _mask(ability.kind for ability in card.abilities)
            | (INSPECTS_ARRIVALS if any(map(_inspects_arrivals, triggers)) else 0),
            "play_zones": _mask(play.zone for play in plays),
            "instant_zones": _mask(play.zone for play in plays if play.rules & Rule.INSTANT_SPEED),
            "least_cost": min(map(_least_cost, plays), default=0),
            "is_volatile": any(map(_is_volatile, card.abilities)),
            "trigger_zones": _mask(trigger.zone for trigger in triggers),
            "row": Zone.LANDS if only_mana else Zone.BATTLEFIELD,
            "ward": sum(
                parse_cost(trigger.mana).value for trigger in triggers if trigger.rules & Rule.WARD
            ),
            "colors_needed": color_bits("".join(parse_cost(cost).pips)),
            "first_ability": abilities.start,
            "end_ability": abilities.stop,
            "back": self._card(card.back) if card.back else 0,
        }
        return at


def _wording(ability: said.Ability) -> object:
    """What the parts of one printed ability have in common. They share its limit on uses."""
    return ability.kind, ability.rules, ability.effects, ability.targets, ability.modes


def _least_cost(play: said.Ability) -> int:
    is_reduced = play.discount != said.ZERO or play.rules & ~_SAME_COST_RULES
    return 0 if is_reduced else parse_cost(play.mana).value


def _inspects_arrivals(trigger: said.Ability) -> bool:
    asks = any(one.stat or one.all_traits & ABILITY_TRAITS for one in trigger.filters)
    sizes = (Measure.POWER, Measure.TOUGHNESS, Measure.GREATEST, Measure.TOTAL)
    asks |= any(
        term.measure in sizes or any(one.stat for one in term.filters) for term in trigger.condition
    )
    return trigger.event == Event.ENTERS and asks


def _is_volatile(ability: said.Ability) -> bool:
    if ability.kind != Kind.STATIC:
        return False
    amounts = [ability.condition]
    for effect in ability.effects:
        amounts += [effect.amount, effect.toughness]
        for wanted in effect.filters:
            if (
                wanted.all_status
                or wanted.no_status
                or wanted.stat
                or wanted.relation not in _FIXED
            ):
                return True
    return any(term.measure != Measure.CONSTANT for amount in amounts for term in amount)


def _plays(card: said.Definition) -> Iterator[said.Ability]:
    for ability in card.abilities:
        if ability.kind in (Kind.CAST, Kind.ACTIVATED) and not ability.rules & Rule.WHILE_FACE_DOWN:
            yield ability
