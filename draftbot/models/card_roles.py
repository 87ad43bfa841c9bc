"""What each card is for, what it rewards and what it supplies, and the file that holds that.

`games.magic.synergy` works these out from compiled effects. This is quick to import and to load,
since every pick does both.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.store import bundled_sets_with
from draftbot.core.files.storage import (
    BUNDLED,
    expecting_shape,
    read_document,
    set_path,
    write_document,
)

KIND = "card-roles"
VERSION = 1


class Role(StrEnum):
    REMOVAL = "removal"
    """It deals with an ordinary creature for good."""
    SWEEPER = "sweeper"
    INTERACTION = "interaction"
    """Less than removal: it bounces, taps, pings or counters, or kills only now and then."""
    TRICK = "trick"
    CARD_DRAW = "card_draw"
    """More cards than it costs."""
    RAMP = "ramp"
    FIXING = "fixing"


class Theme(StrEnum):
    """Each is worded as one card that supplies it. A subtype, such as `Elf`, is a theme too."""

    CREATURE = "creature"
    """Only ever needed: no card is called a payoff for it."""
    ARTIFACT = "artifact"
    ARTIFACT_CREATURE = "artifact creature"
    ENCHANTMENT = "enchantment"
    ENCHANTMENT_CREATURE = "enchantment creature"
    PLANESWALKER = "planeswalker"
    LEGEND = "legendary card"
    LEGENDARY_CREATURE = "legendary creature"
    INSTANT = "instant"
    SORCERY = "sorcery"
    NONCREATURE = "noncreature spell"
    TARGETING = "spell that targets a creature"
    MULTICOLORED = "multicoloured card"
    X_SPELL = "X spell"
    CHEAP = "cheap spell"
    FOUR_MANA = "spell of four or more mana"
    FIVE_MANA = "spell of five or more mana"
    FLYER = "flyer"
    DEFENDER = "defender"
    BIG = "creature with power 4 or more"
    SMALL = "creature with power 2 or less"
    TOUGH = "creature with toughness 4 or more"
    FACE_DOWN = "source of face-down creatures"
    TOKENS = "token maker"
    CREATURE_TOKENS = "source of creature tokens"
    COUNTERS = "source of +1/+1 counters"
    LIFE = "source of life gain"
    ENERGY = "source of energy"
    DRAW = "card that draws"
    DISCARD = "way to discard"
    SACRIFICE = "way to sacrifice"
    CREATURE_SACRIFICE = "way to sacrifice creatures"
    OWN_AURA = "Aura for your own creatures"
    GRAVEYARD = "card that fills the graveyard"
    LEAVING_GRAVEYARD = "way to take cards out of your graveyard"
    LANDS = "source of extra lands"
    CRIME = "way to commit a crime"
    SCRY = "card that scries"
    SURVEIL = "card that surveils"
    RING = "card with which the Ring tempts you"
    VENTURE = "card that ventures"
    DICE = "card that rolls dice"
    EXPLORE = "card that explores"
    BENDING = "card that bends"
    MODAL = "card with modes"


EVERY_CREATURE_TYPE = "*"
"""What a changeling supplies."""
AS_CARD, AS_SPELL = "card:", "spell:"
"""Before a theme: only cards count, or only spells. A Treasure is an artifact, but is neither."""


def plain(theme: str) -> str:
    return theme.rpartition(":")[2]


class CardRoles(NamedTuple):
    """The default claims nothing, as for a card without compiled effects."""

    roles: frozenset[str] = frozenset()
    rewards: frozenset[str] = frozenset()
    """The themes that make it better."""
    supplies: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    """It does nothing unless another card of its deck supplies one of these."""
    is_complete: bool = False
    """All of its text was compiled, so what is not listed here it does not do."""


RolesByName = Mapping[str, CardRoles]


class SetRoles:
    """Of a list of cards. The arrays are in that list's order."""

    def __init__(self, cards: Sequence[Card], known: RolesByName) -> None:
        self._cards, self._known = cards, known

    def over(self, cards: Sequence[Card]) -> "SetRoles":
        """The same, with arrays in another order, such as the evaluator's."""
        return SetRoles(cards, self._known)

    def of(self, card: Card) -> CardRoles:
        roles = self._known.get(card.name, _NOTHING)
        if EVERY_CREATURE_TYPE not in roles.supplies:
            return roles
        ways = [
            way for way in ("", AS_CARD, AS_SPELL) if way + EVERY_CREATURE_TYPE in roles.supplies
        ]
        types = {way + name for way in ways for name in self._creature_types}
        return roles._replace(supplies=roles.supplies | types)

    @cached_property
    def _creature_types(self) -> frozenset[str]:
        fronts = (card.front for card in self._cards if card.is_creature)
        # An artifact or enchantment creature may be a Food or a Saga too.
        others = {"Artifact", "Enchantment", "Land"}
        names = {name for face in fronts if others.isdisjoint(face.types) for name in face.subtypes}
        return frozenset(names)

    @cached_property
    def each(self) -> list[CardRoles]:
        return [self.of(card) for card in self._cards]

    def having(self, role: Role) -> NDArray[np.bool_]:
        return np.array([role in card.roles for card in self.each], bool)

    @cached_property
    def feeds(self) -> NDArray[np.bool_]:
        """[payoff, card]: whether the card supplies something that the payoff rewards."""
        return self._supplying([card.rewards for card in self.each])

    @cached_property
    def has_needs(self) -> NDArray[np.bool_]:
        return np.array([bool(card.needs) for card in self.each], bool)

    @cached_property
    def enables(self) -> NDArray[np.bool_]:
        """[needy card, card]: whether the card supplies what the other cannot work without."""
        return self._supplying([card.needs for card in self.each])

    def idle(self, deck: Iterable[Card]) -> list[Card]:
        """The cards that cannot work in this deck."""
        cards = [(card, self.of(card)) for card in deck]
        return [
            card
            for at, (card, own) in enumerate(cards)
            if own.needs
            and not any(own.needs & other.supplies for _, other in cards[:at] + cards[at + 1 :])
        ]

    def _supplying(self, wanted: Sequence[frozenset[str]]) -> NDArray[np.bool_]:
        suppliers: dict[str, list[int]] = {}
        for at, card in enumerate(self.each):
            for theme in card.supplies:
                suppliers.setdefault(theme, []).append(at)
        table = np.zeros((len(wanted), len(wanted)), bool)
        for row, themes in zip(table, wanted, strict=True):
            for theme in themes:
                row[suppliers.get(theme, [])] = True
        return table


_NOTHING = CardRoles()


def roles_path(root: Path, code: str) -> Path:
    return set_path(root / "roles", code, ".json.gz")


def write_roles(path: Path, table: RolesByName) -> None:
    rows = {key: [*map(sorted, row[:4]), row.is_complete] for key, row in sorted(table.items())}
    write_document(path, KIND, VERSION, {"cards": rows})


def read_roles(path: Path) -> dict[str, CardRoles]:
    with expecting_shape(path, KIND):
        rows = read_document(path, KIND, VERSION)["cards"]
        return {
            key: CardRoles(
                frozenset(roles),
                frozenset(rewards),
                frozenset(supplies),
                frozenset(needs),
                is_whole,
            )
            for key, (roles, rewards, supplies, needs, is_whole) in rows.items()
        }


@cache
def bundled_table(code: str) -> RolesByName:
    """Empty for a set that is not bundled."""
    return read_roles(path) if (path := roles_path(BUNDLED, code)).exists() else {}


def bundled_roles(catalog: Catalog) -> RolesByName:
    """A cube or a mixed draft borrows its cards from whichever bundled sets have them."""
    found = dict(bundled_table(catalog.code))
    for card in catalog:
        if card.name not in found:
            tables = map(bundled_table, bundled_sets_with(card.name))
            if roles := next((table[card.name] for table in tables if card.name in table), None):
                found[card.name] = roles
    return found
