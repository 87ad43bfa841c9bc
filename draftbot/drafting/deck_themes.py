"""What each card wants of its deck, for dealing decks in which a set's themes work."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass

import numpy as np
from numpy.typing import NDArray

from draftbot.cards.card import Card
from draftbot.cards.mana import BASIC_LANDS, COLOR_TRIPLES, ManaCost, parse_cost
from draftbot.core.arrays import Floats
from draftbot.games.magic.description import CompiledCard, Term
from draftbot.games.magic.synergy.cards import roles_of
from draftbot.games.magic.vocabulary import Measure
from draftbot.models.card_roles import Role, SetRoles

_LAND_TYPES = {name.lower() for name in BASIC_LANDS.values()}


@dataclass(frozen=True)
class Themes:
    wants: Floats
    """[card, theme]"""
    gives: Floats
    wants_colors: NDArray[np.bool_]
    """It grows with the colours of its deck's lands, or needs more than three for all that it does."""
    is_fixer: NDArray[np.bool_]
    other_colors: Sequence[ManaCost]
    """A symbol for each colour that a card's abilities cost and that it does not have."""

    @classmethod
    def of(cls, cards: Sequence[Card], effects: Mapping[str, CompiledCard]) -> "Themes":
        """From compiled effects, and from the words of a card where those are not all known."""
        known = {card.name: roles_of(effects[card.name]) for card in cards}
        roles = SetRoles(cards, known)
        wanted = [
            [own.needs or own.rewards] * bool(own.needs or own.rewards)
            or [frozenset([name]) for name in _by_words(card) if not own.is_complete]
            for card, own in zip(cards, roles.each, strict=True)
        ]
        given = [
            own.supplies | {name for name in card.features if name.startswith("gives:")}
            for card, own in zip(cards, roles.each, strict=True)
        ]
        themes = sorted({theme for row in wanted for theme in row}, key=sorted)
        wants = np.array([[theme in row for theme in themes] for row in wanted], np.float32)
        gives = np.array([[bool(theme & row) for theme in themes] for row in given], np.float32)
        is_supplied = gives.any(axis=0)
        return cls(
            wants[:, is_supplied],
            gives[:, is_supplied],
            np.array([_wants_colors(card, effects[card.name]) for card in cards]),
            roles.having(Role.FIXING),
            [_other_colors(card, effects[card.name]) for card in cards],
        )


def _by_words(card: Card) -> list[str]:
    return [f"gives:{name[6:]}" for name in card.features if name.startswith("wants:")]


def _other_colors(card: Card, compiled: CompiledCard) -> ManaCost:
    abilities = () if card.is_land else compiled.definition.abilities
    pips = {pip for ability in abilities for pip in parse_cost(ability.mana).pips}
    others = sorted(pip for pip in pips if set(pip).isdisjoint(card.colors))
    return parse_cost("".join(f"{{{'/'.join(pip)}}}" for pip in others))


def _wants_colors(card: Card, compiled: CompiledCard) -> bool:
    triples = filter(_other_colors(card, compiled).payable_with, COLOR_TRIPLES)
    if not (card.is_land or any(map(card.playable_in, triples))):
        return True
    terms = [*_terms_in(compiled.definition)]
    counted = {
        option.any_subtypes[0].lower()
        for term in terms
        for option in term.filters
        if len(option.any_subtypes) == 1
    }
    return counted >= _LAND_TYPES or any(term.measure == Measure.COLORS_SPENT for term in terms)


def _terms_in(part: object) -> Iterator[Term]:
    if isinstance(part, Term):
        yield part
    elif isinstance(part, tuple):
        for item in part:
            yield from _terms_in(item)
    elif is_dataclass(part):
        for field in fields(part):
            yield from _terms_in(getattr(part, field.name))
