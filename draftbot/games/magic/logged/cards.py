"""The compiled card behind each object of a logged game."""

from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from draftbot.cards.card import Card, Face
from draftbot.cards.catalog import Catalog
from draftbot.cards.features import with_features
from draftbot.cards.mana import BASIC_LANDS
from draftbot.cards.set_finder import SetFinder
from draftbot.cards.set_names import NO_SET
from draftbot.core.files.storage import is_set_code
from draftbot.datasets.arena_games.states import FACE_DOWN, GameObject
from draftbot.games.magic.description import CompiledCard, Definition, Support
from draftbot.games.magic.disputes import DISPUTED
from draftbot.games.magic.effect_tables import EffectTable, effects_for
from draftbot.games.magic.logged.words import KEYWORDS, subtypes_of, traits_of
from draftbot.games.magic.parser.printed import printed_definition
from draftbot.games.magic.parser.without_text import compile_from_facts
from draftbot.games.magic.setting_up import UNKNOWN, tokens_of
from draftbot.games.magic.vocabulary import CARD_TYPES


class Knowledge(Enum):
    EXACT = auto()
    INEXACT = auto()
    NOT_ON_HAND = auto()
    """It has only what the log shows."""
    HIDDEN = auto()


class Found(NamedTuple):
    key: str
    """In `ArenaCards.definitions`."""
    name: str
    knowledge: Knowledge


HIDDEN = Found(UNKNOWN, UNKNOWN, Knowledge.HIDDEN)
_BASIC_COLORS: dict[tuple[str, ...], str] = {(name,): color for color, name in BASIC_LANDS.items()}


class ArenaCards:
    """Looks in the card files, then the sets on hand, and last in Arena's database."""

    def __init__(self, finder: SetFinder, are_disputes_kept: bool = True) -> None:
        """Without disputes, a card that once disagreed with Arena is exact, to be checked again."""
        self._finder, self._are_disputes_kept = finder, are_disputes_kept
        self._tables: dict[tuple[bool, str], EffectTable] = {}
        """By whether they are from the files, and by set."""
        self._by_id: dict[int, Found | None] = {}
        self._others: dict[tuple[int, int], Found] = {}
        self.definitions: dict[str, Definition] = {UNKNOWN: Definition(UNKNOWN)}
        """Of everything found so far."""

    def of(self, it: GameObject) -> Found:
        if it.printed <= FACE_DOWN and it.card <= FACE_DOWN:
            return HIDDEN
        is_spell_copy = it.is_copy and it.kind == "Card"
        for arena_id in (it.printed, it.card, it.other_face, it.source_card * is_spell_copy):
            if found := self.by_id(arena_id):
                return found
        key = it.printed, it.source_card
        if key not in self._others:
            self._others[key] = self._token(it) if it.kind == "Token" else self._stand_in(it)
        return self._others[key]

    def by_id(self, arena_id: int) -> Found | None:
        if arena_id not in self._by_id:
            self._by_id[arena_id] = None
            if arena_id > FACE_DOWN and (named := self._compiled(str(arena_id))):
                name, card = named
                self.definitions.setdefault(name, card.definition)
                is_excused = card.ignored == (DISPUTED,) and not self._are_disputes_kept
                is_exact = card.support == Support.EXACT or is_excused
                knowledge = Knowledge.EXACT if is_exact else Knowledge.INEXACT
                self._by_id[arena_id] = Found(name, name, knowledge)
        return self._by_id[arena_id]

    def _compiled(self, arena_id: str) -> tuple[str, CompiledCard] | None:
        """With the rest of its set, whose reminders may explain its keywords."""
        store, files = self._finder.store, self._finder.files
        printing = self._finder.lookup.printings([arena_id]).get(arena_id)
        name = (
            printing.card.name if printing else files.names_by_id.get(arena_id, "") if files else ""
        )
        if files and files.has_full_data:
            for code, catalog in files.by_set.items():
                if card := catalog.get(arena_id) or catalog.own(name):
                    if (True, code) not in self._tables:
                        whole = Catalog(code or files.commonest_set, with_features(catalog.cards))
                        self._tables[True, code] = effects_for(whole)
                    return card.name, self._tables[True, code][card.name]
        for code in store.sets_with(name) if name else ():
            if (card := store.catalog(code).own(name)) and card.features:
                if (False, code) not in self._tables:
                    self._tables[False, code] = effects_for(store.catalog(code))
                return card.name, self._tables[False, code][card.name]
        if not printing:
            return None
        # The database has no reminders, so the rest of its set would add nothing.
        code = printing.set_code if is_set_code(printing.set_code) else NO_SET
        return name, effects_for(Catalog(code, [printing.card]))[name]

    def _token(self, it: GameObject) -> Found:
        """As its source makes it, where that is known."""
        source, is_plain = self.by_id(it.source_card), set(it.abilities) <= KEYWORDS.keys()
        made = tokens_of(self.definitions[source.key]) if source else []
        fitting = [
            token
            for token in made
            if token.traits & CARD_TYPES == traits_of(it) & CARD_TYPES
            and {*token.subtypes} <= {*subtypes_of(it)}
        ]
        if source and fitting:
            token = min(fitting, key=lambda token: _unlikeness(token, it))
            return self._add(it, token, Knowledge.EXACT if is_plain else source.knowledge)
        if source and it.is_copy:
            return source
        found = self._stand_in(it)
        return found._replace(knowledge=Knowledge.EXACT) if is_plain else found

    def _stand_in(self, it: GameObject) -> Found:
        is_token = it.kind == "Token"
        if it.supertypes == ("Basic",) and (color := _BASIC_COLORS.get(it.subtypes)):
            # Arena has new art for them with each set.
            card = Card.basic_land(color)
            self.definitions.setdefault(card.name, compile_from_facts(card).definition)
            return Found(card.name, card.name, Knowledge.EXACT)
        name = " ".join(it.subtypes[:2]) or "token" if is_token else f"card {it.printed}"
        types = f"{' '.join(it.supertypes + it.types)} — {' '.join(subtypes_of(it))}"
        face = Face(name, "", types, str(it.power), str(it.toughness))
        printed = printed_definition(face, it.colors)
        definition = replace(printed, traits=printed.traits | traits_of(it))
        return self._add(it, definition, Knowledge.NOT_ON_HAND)

    def _add(self, it: GameObject, definition: Definition, knowledge: Knowledge) -> Found:
        key = f"{definition.label} #{it.printed}/{it.source_card}"
        self.definitions[key] = definition
        return Found(key, definition.label + " token" * (it.kind == "Token"), knowledge)


def _unlikeness(token: Definition, it: GameObject) -> tuple[int, bool]:
    size = (token.power, token.toughness) != (it.power, it.toughness)
    return (token.traits ^ traits_of(it)).bit_count(), size
