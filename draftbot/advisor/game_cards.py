"""From the Arena ids of a game to its set and its cards."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from draftbot.advisor.draft import label_of
from draftbot.advisor.resolver import Resolver
from draftbot.cards.arena_names import note_arena_names
from draftbot.cards.card import Card, Face
from draftbot.cards.catalog import Catalog
from draftbot.cards.mana import BASIC_LANDS
from draftbot.datasets.arena_games.game import LoggedGame
from draftbot.datasets.arena_games.states import FACE_DOWN, GameObject
from draftbot.datasets.formats.arena_events import kind_of, set_hinted_by
from draftbot.datasets.logged import LoggedDraft
from draftbot.models.context import SetSpec

_BASIC_COLORS = {name: color for color, name in BASIC_LANDS.items()}
_COPIES_OF_A_BASIC = 4
"""No pool has this many of a card from outside its set."""
_catalog_of = lru_cache(maxsize=4)(SetSpec.catalog)


class GameCards:
    """Looks in the set's table, the other sets on hand, Arena's database, and last the game itself.

    `names` are those that a saved game was given. Constructed has no set, and an empty table.
    """

    def __init__(self, resolver: Resolver, game: LoggedGame, names: Mapping[int, str] = {}) -> None:
        self._lookup, self._game, self._names = resolver.lookup, game, names
        self._found: dict[int, Card] = {}
        self.table, self.is_whole_set = Catalog("", ()), False
        if game.is_limited:
            pool = tuple(map(str, game.deck + game.sideboard or self._objects()))
            hint, event = set_hinted_by(game.event), kind_of(game.event)
            spec = resolver.spec_of(LoggedDraft(set_code=hint, event=event, stated_pool=pool))
            self.table, self.is_whole_set = _catalog_of(spec), spec.is_whole_set
            note_arena_names(self.table)

    @property
    def set_code(self) -> str:
        return self.table.code

    def get(self, id: int) -> Card | None:
        return self.known([id]).get(id)

    def known(self, ids: Iterable[int]) -> dict[int, Card]:
        ids = [id for id in dict.fromkeys(ids) if id > FACE_DOWN]
        new = [id for id in ids if id not in self._found]
        self._found |= {id: card for id in new if (card := self.table.get(str(id)))}
        keys = {id: self._names.get(id, str(id)) for id in new if id not in self._found}
        printings = self._lookup.printings(keys.values())
        seen = self._objects() if len(printings) < len(keys) else {}
        for id, key in keys.items():
            if found := printings.get(key):
                self._found[id] = self.table.own(found.card.name) or found.card
            elif card := _basic_land(seen.get(id)):
                self._found[id] = card
            elif id in self._names:
                self._found[id] = self.table.own(key) or Card.named(key)
        return {id: self._found[id] for id in ids if id in self._found}

    def cards(self, ids: Iterable[int]) -> dict[int, Card]:
        """An unknown card is named by its id, and has the types that the game has shown of it."""
        ids = list(ids)
        known = self.known(ids)
        seen = self._objects() if len(known) < len({*ids}) else {}
        return {id: known.get(id) or self._unknown(id, seen.get(id)) for id in ids}

    def _unknown(self, id: int, it: GameObject | None) -> Card:
        name, types = label_of(str(id)), " ".join(it.types) if it else ""
        if not it and self.is_whole_set and self._game.deck.count(id) >= _COPIES_OF_A_BASIC:
            name, types = f"Basic land (Arena id {id})", "Basic Land"
        return Card(name, (Face(name, type_line=types),))

    def name(self, id: int) -> str:
        return self.cards([id])[id].name

    def every_name(self) -> dict[int, str]:
        """Of the known cards that the game has in it."""
        ids = [*self._game.deck, *self._game.sideboard, *self._objects()]
        return {id: card.name for id, card in self.known(ids).items()}

    def _objects(self) -> dict[int, GameObject]:
        """Each card as it was first seen."""
        shown = (it for step in reversed(self._game.steps) for it in step.changed())
        return {it.printed: it for it in shown if it.kind in ("Card", "RevealedCard")}


def _basic_land(it: GameObject | None) -> Card | None:
    """Arena has new art for them with each set, and sells more."""
    is_basic = it and it.supertypes == ("Basic",) and len(it.subtypes) == 1
    color = _BASIC_COLORS.get(it.subtypes[0]) if it and is_basic else None
    return Card.basic_land(color) if color else None
