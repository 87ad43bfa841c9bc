"""Making a cube's list into a set like any other."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from draftbot.cards.arena_ids import with_arena_ids
from draftbot.cards.card import Card
from draftbot.cards.catalog import Catalog
from draftbot.cards.cubes import CubeList, Listed, read_cube
from draftbot.cards.features import card_features
from draftbot.cards.lists import note_title, some_of
from draftbot.cards.sources import Json, merge_printings, read_cards
from draftbot.cards.store import FROM_A_LIST, MIXED, CatalogStore, sets_under, table_path
from draftbot.cards.table import write_table
from draftbot.cards.themes import SetWords
from draftbot.core.errors import DraftbotError, NetworkError, UnknownCardError
from draftbot.core.files.storage import BUNDLED, home, set_code
from draftbot.core.messages import Action, Message
from draftbot.drafting.boosters import Boosters, boosters_path, write_boosters
from draftbot.scrapers.client import Client, is_offline
from draftbot.scrapers.scryfall import Scryfall
from draftbot.scrapers.seventeen_lands import SeventeenLands
from draftbot.sets.fetching import cards_of, id_table

log = logging.getLogger(__name__)

_PACK_SIZE = 15


@dataclass(frozen=True)
class Cube:
    code: str
    cards: int
    files: list[Path]
    custom: list[str]
    """Known only from the list's own columns."""
    without_features: list[str]
    """Known by name alone. They can be picked from a pack, but bots are not dealt them."""


def fetch_cube(name: str, listing: Path, card_files: Sequence[Path], refresh: bool = False) -> Cube:
    """Each card from the card files, else Scryfall, else a set on hand, else the list's columns."""
    code = set_code(name)
    if code in sets_under(BUNDLED) or MIXED in code:
        raise DraftbotError(f"{code} is the code of a set. Give the cube another name.")
    cube = read_cube(listing)
    listed = cube.cards
    given = read_cards(card_files) if card_files else Catalog(code, ())
    names = [
        item.entry.name for item in listed if not (item.is_custom or given.get(item.entry.name))
    ]
    fetched, id_rows = _from_services(list(dict.fromkeys(names)), refresh)
    store = CatalogStore()
    sheets: dict[str, Counter[str]] = defaultdict(Counter)
    cards: dict[str, Card] = {}
    custom: set[str] = set()
    for item in listed:
        written = item.entry.name
        card = given.get(written)
        if card is None and not item.is_custom:
            card = fetched.get(written) or _on_hand(item, store, code)
        if card is None and item.described:
            card = item.described
            custom.add(card.name)
        if card is None and item.entry.may_be_title and not cards:
            note_title(item.entry)
            continue
        card = card or Card.named(written)
        cards[card.name] = card
        sheets[item.sheet][card.name] += item.entry.copies
    catalog = _store(code, with_arena_ids(cards.values(), id_rows), sheets, cube, listing)
    bare = [card.name for card in catalog if not card.features]
    if custom:
        log.warning(
            "%d cards are known only from the list (%s).", len(custom), some_of(sorted(custom))
        )
    if bare:
        problem = (
            f"No card data for {len(bare)} cards ({some_of(bare)}), so bots' packs leave them out. "
            "They are misspelled, or the list has no columns that describe them."
        )
        log.warning(Message(problem, Action.GIVE_CARDS()))
    files = [table_path(home(), code), boosters_path(home(), code)]
    return Cube(code, len(catalog), files, sorted(custom), bare)


def _from_services(names: Sequence[str], refresh: bool) -> tuple[Catalog, list[Json]]:
    cards: list[Card] = []
    id_rows: list[Json] = []
    if names and is_offline():
        log.warning("DRAFTBOT_OFFLINE is set, so the cards are taken from the sets on hand.")
    elif names:
        client = Client()
        try:
            cards = merge_printings(cards_of(Scryfall(client, refresh).named(names)))
            id_rows = id_table(client, SeventeenLands(client))
        except NetworkError as error:
            log.warning("Scryfall failed (%s) Taking the cards from the sets on hand.", error)
    return Catalog("Scryfall", cards), id_rows


def _on_hand(listed: Listed, store: CatalogStore, code: str) -> Card | None:
    """The cube as last stored counts too, but not for a custom card that the list describes anew."""
    card = store.card(listed.entry.name, apart_from=code)
    if card is None and (earlier := store.card(listed.entry.name)):
        return earlier if earlier.oracle_id or not listed.described else None
    return card


def _store(
    code: str, cards: list[Card], sheets: Mapping[str, Counter[str]], cube: CubeList, listing: Path
) -> Catalog:
    words = SetWords.of(cards)

    def in_cube(card: Card) -> Card:
        # A bundled card has no rules text to compute its features from again.
        is_new = card.front.type_line and (card.front.text or not card.features)
        features = card_features(card, words) if is_new else card.features
        return replace(card, features=features, in_boosters=bool(features))

    layouts = cube.layouts or [(1, {"cube": _PACK_SIZE})]
    _, usual_slots = max(layouts, key=lambda layout: layout[0])
    catalog = Catalog(code, map(in_cube, cards), sum(usual_slots.values()))
    dealt = {
        name: sheet
        for name, copies in sheets.items()
        if (sheet := {c.name: copies[c.name] for c in catalog if c.in_boosters and copies[c.name]})
    }
    if not dealt:
        names = some_of(card.name for card in cards)
        raise UnknownCardError(
            f"{listing}: no data was found for any of its cards ({names}), so nothing "
            "was stored. Check the file, and that you are online.",
            Action.GIVE_CARDS(),
        )
    boosters = Boosters(FROM_A_LIST, dealt, layouts, is_cube=not cube.with_replacement)
    write_boosters(boosters_path(home(), code), boosters)
    write_table(table_path(home(), code), catalog)
    return catalog
