"""Reading card files: Scryfall's, MTGJSON's, and 17Lands' table of Arena ids."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from draftbot.cards import table
from draftbot.cards.arena_ids import IdRow, printings_of, read_id_table, with_arena_ids
from draftbot.cards.card import Card, Face, checked_card, display_name, printing_of, usual_rarity
from draftbot.cards.catalog import Catalog
from draftbot.cards.features import with_features
from draftbot.cards.mana import in_color_order
from draftbot.cards.names import name_key, without_rebalance_prefix
from draftbot.cards.set_names import NO_SET
from draftbot.cards.store import MIXED, CatalogStore, sets_under
from draftbot.core.errors import FormatError
from draftbot.core.files.archives import read_text
from draftbot.core.files.storage import BUNDLED, expecting_shape, is_set_code

log = logging.getLogger(__name__)

Json = Mapping[str, Any]

_LARGEST_FILE_MB = 1024
_NOT_CARDS = {"token", "double_faced_token", "emblem", "art_series", "planar", "scheme", "vanguard"}
_SMALLEST_WHOLE_SET = 140
"""Fewer cards than this are a bonus sheet, or what a cube borrows."""
_MOST_GUESTS = 300
_PICTURES = "https://cards.scryfall.io/normal/front"


def read_cards(paths: Iterable[Path], code: str = "") -> Catalog:
    """What these files hold of the set `code`, or else all their cards. Raises FormatError."""
    if catalog := CardFiles(paths).catalog(code):
        return catalog
    if not (code and CatalogStore().get(code)):
        raise FormatError(f"the card files hold no cards{f' of {code}' if code else ''}.")
    log.warning("The card files hold no cards of %s, so they are not used.", code)
    return catalog


class CardFiles:
    """The cards in some files, whose kinds are told from their content.

    Reads a Scryfall list, reply page, single card or bulk JSON lines; an MTGJSON v5 set; 17Lands'
    id table; or a draftbot card table. Any may be compressed. An id table adds Arena ids to other
    cards, and stands in for a set that is known in no other way. Raises FormatError.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self._printings: list[tuple[str, Card]] = []
        self._id_rows: list[IdRow] = []
        for path in paths:
            text = read_text(path, _LARGEST_FILE_MB)
            with expecting_shape(path, "card file"):
                if text.lstrip().startswith(("[", "{")):
                    self._printings += printings_in(text, path)
                else:
                    self._id_rows += read_id_table(text, str(path))
        distinct = {(code, card.name) for code, card in self._printings}
        self._sizes = Counter(code for code, _ in distinct)
        self._whole = {
            code
            for code, size in self._sizes.items()
            if size >= _SMALLEST_WHOLE_SET and is_set_code(code)
        }

    def catalog(self, code: str = "") -> Catalog:
        """A set's cards and its bonus sheets, but no other whole set. Any other code gets all."""
        parts = code.split(MIXED) if code else []
        kept = set(self._sizes)
        if self._whole.intersection(parts) or code in sets_under(BUNDLED):
            guests = kept - self._whole - set(parts)
            is_bulk = sum(self._sizes[guest] for guest in guests) > _MOST_GUESTS
            kept = {*parts, *(() if is_bulk else guests)}
        chosen = [card for printed_in, card in self._printings if printed_in in kept]
        cards = [card for card in chosen if card.features]
        cards += with_features(merge_printings(card for card in chosen if not card.features))
        if len(parts) > 1 or not self._printings:
            lacking = [part for part in parts if part not in self._sizes] if code else None
            cards = [*self._stand_ins(lacking), *cards]
        return Catalog(code or self.commonest_set, with_arena_ids(cards, self._id_rows))

    def guests(self, code: str) -> set[str]:
        """The names that only a bonus sheet has, if the files hold a whole set beside such sheets."""
        main = {*self._whole, *code.split(MIXED)}
        regular = {card.name for printed_in, card in self._printings if printed_in in main}
        if len(regular) < _SMALLEST_WHOLE_SET:
            return set()
        return {card.name for _, card in self._printings if not card.features} - regular

    def _stand_ins(self, codes: list[str] | None) -> list[Card]:
        """For sets of which the files have no full data: those on hand, else the id table's."""
        store = CatalogStore()
        tables = {code: store.get(code) for code in codes or () if is_set_code(code)}
        lacking = [code for code, found in tables.items() if not found]
        rows = self._id_rows
        listed = printings_of(rows, sorted(self._id_sizes) if codes is None else lacking)
        return [
            *merge_printings(listed),
            *(card for table in tables.values() for card in table or ()),
        ]

    @cached_property
    def _id_sizes(self) -> Counter[str]:
        return Counter(row["expansion"] for row in self._id_rows)

    @property
    def commonest_set(self) -> str:
        codes = Counter(code for code, _ in self._printings) or self._id_sizes
        return max(sorted(filter(is_set_code, codes)), key=codes.__getitem__, default=NO_SET)

    @cached_property
    def by_set(self) -> dict[str, Catalog]:
        """Without features. Bonus sheets and other small sets share the empty code."""
        cards: dict[str, list[Card]] = {}
        for code, card in self._printings:
            cards.setdefault(code if code in self._whole else "", []).append(card)
        for row in () if self._printings else self._id_rows:
            card = replace(Card.named(row["name"]), arena_ids=(row["id"],))
            cards.setdefault(row["expansion"], []).append(card)
        rows = self._id_rows if self._printings else ()
        return {
            code: Catalog(code, with_arena_ids(merge_printings(printings), rows))
            for code, printings in cards.items()
        }

    def card(self, name: str) -> Card | None:
        """The card of this name or Arena id, of whichever set, if the files have its full data."""
        for catalog in self.by_set.values() if self._printings else ():
            if card := catalog.get(name):
                return card if card.features else with_features([card])[0]
        return None

    @cached_property
    def names_by_id(self) -> dict[str, str]:
        """From the tables of Arena ids."""
        return {str(row["id"]): row["name"] for row in self._id_rows}

    def has_set(self, code: str) -> bool:
        return code in self._sizes or code in self._id_sizes

    @property
    def has_full_data(self) -> bool:
        """False if the only files are tables of Arena ids."""
        return bool(self._printings)


def printings_in(text: str, path: Path) -> Iterator[tuple[str, Card]]:
    for document in _json_documents(text, path):
        if isinstance(document, dict) and "format" in document:
            catalog = table.from_document(document, path)
            yield from ((catalog.code, checked_card(card, path)) for card in catalog)
        else:
            yield from ((code.upper(), card) for code, card in cards_in(document, path))


def _json_documents(text: str, path: Path) -> list[Any]:
    documents = []
    decoder = json.JSONDecoder()
    position = len(text) - len(text.lstrip())
    try:
        while position < len(text):
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
            while position < len(text) and text[position].isspace():
                position += 1
    except json.JSONDecodeError as error:
        raise FormatError(
            f"{path} line {error.lineno}: cut off or not JSON ({error.msg}). Get the file again."
        ) from error
    except RecursionError as error:
        raise FormatError(f"{path}: nested too deeply to be card data.") from error
    return documents


def cards_in(document: Any, path: Path) -> Iterator[tuple[str, Card]]:
    if isinstance(document, dict):
        if document.get("object") == "error":
            raise FormatError(f"{path}: holds an error from Scryfall: {document.get('details')}")
        data = document.get("data", [document])
        if isinstance(data, dict) and "cards" in data:
            for card in from_mtgjson(data):
                yield data.get("code", ""), checked_card(card, path)
            return
        document = data
    for entry in document:
        if not isinstance(entry, dict) or not {"type_line", "card_faces"} & entry.keys():
            raise FormatError(f"{path}: not Scryfall cards, an MTGJSON set or a card table.")
        if not entry.get("name"):
            raise FormatError(f"{path}: a card in it has no name.")
        if entry.get("layout") not in _NOT_CARDS:
            yield entry.get("set", ""), checked_card(from_scryfall(entry), path)


def _face(name: str, entry: Json, cost: str, type_line: str, text: str) -> Face:
    counters = "loyalty" if entry.get("defense") is None else "defense"
    fields = (cost, type_line, "power", "toughness", counters, text)
    return Face(
        name.strip(), *("" if entry.get(key) is None else str(entry[key]) for key in fields)
    )


def _with_every_face(faces: Iterable[Face], full_name: str) -> tuple[Face, ...]:
    """Some sources leave out a second face; its name must still find the card."""
    faces = tuple(dict.fromkeys(faces))
    names = list(dict.fromkeys(full_name.split(" // ")))
    return (*faces, *map(Face, names[len(faces) :]))


def _printed_as(code: str | None, number: object) -> tuple[str, ...]:
    return (printing,) if (printing := printing_of(code, number)) else ()


def _arena_name(entry: Json, front: Json, is_digital: bool) -> str:
    """A printed name may also be a translation, or that of a special printing on paper."""
    printed = (front.get(key) for key in ("printed_name", "facePrintedName", "printedName"))
    name = next(filter(None, printed), None) or entry.get("printed_name") or ""
    is_english = (entry.get("lang") or entry.get("language") or "en") in ("en", "English")
    own, name = (display_name(text, entry.get("layout", "")) for text in (entry["name"], name))
    return name if is_digital and is_english and name != own else ""


def from_scryfall(entry: Json) -> Card:
    parts = entry.get("card_faces") or [entry]
    layout = entry.get("layout", "normal")
    faces = (_face(part["name"], part, "mana_cost", "type_line", "oracle_text") for part in parts)
    renamed = (part.get(key) for part in (entry, *parts) for key in ("printed_name", "flavor_name"))
    return Card(
        name=display_name(entry["name"], layout),
        faces=_with_every_face(faces, entry["name"]),
        rarity=usual_rarity(entry.get("rarity", "")),
        layout=layout,
        color_identity=in_color_order(entry.get("color_identity", ())),
        keywords=tuple(entry.get("keywords", ())),
        aliases=tuple(dict.fromkeys(filter(None, renamed))),
        arena_ids=(int(entry["arena_id"]),) if entry.get("arena_id") else (),
        oracle_id=entry.get("oracle_id") or parts[0].get("oracle_id", ""),
        in_boosters=entry.get("booster", True),
        printings=_printed_as(entry.get("set"), entry.get("collector_number")),
        arena_name=_arena_name(entry, parts[0], "paper" not in (entry.get("games") or ())),
        picture=str(
            (entry.get("image_uris") or parts[0].get("image_uris") or {}).get("normal", "")
        ),
    )


def from_mtgjson(data: Json) -> Iterator[Card]:
    """The printings of one MTGJSON set, which lists each face as an entry of its own."""
    by_uuid = {entry.get("uuid"): entry for entry in data["cards"]}
    for entry in data["cards"]:
        layout = entry.get("layout", "normal")
        if entry.get("side", "a") != "a" or layout in _NOT_CARDS:
            continue
        others = [by_uuid[uuid] for uuid in entry.get("otherFaceIds", ()) if uuid in by_uuid]
        backs = [other for other in others if other.get("side") != "a"]
        faces = (
            _face(part.get("faceName", part["name"]), part, "manaCost", "type", "text")
            for part in (entry, *sorted(backs, key=lambda part: part["side"]))
        )
        identifiers = entry.get("identifiers", {})
        arena_id = identifiers.get("mtgArenaId")
        yield Card(
            name=display_name(entry["name"], layout),
            faces=_with_every_face(faces, entry["name"]),
            rarity=usual_rarity(entry.get("rarity", "")),
            layout=layout,
            color_identity=in_color_order(entry.get("colorIdentity", ())),
            keywords=tuple(entry.get("keywords", ())),
            aliases=tuple(filter(None, (entry.get("flavorName"), entry.get("printedName")))),
            arena_ids=(int(arena_id),) if arena_id else (),
            oracle_id=identifiers.get("scryfallOracleId", ""),
            in_boosters=bool(entry.get("boosterTypes")),
            printings=_printed_as(entry.get("setCode") or data.get("code"), entry.get("number")),
            arena_name=_arena_name(entry, entry, "paper" not in (entry.get("availability") or ())),
            picture=_picture_of(identifiers.get("scryfallId", "")),
        )


def _picture_of(scryfall_id: str) -> str:
    return scryfall_id and f"{_PICTURES}/{scryfall_id[0]}/{scryfall_id[1]}/{scryfall_id}.jpg"


def _usual_picture(printings: Iterable[Card]) -> str:
    """Special frames have the higher collector numbers."""

    def oddness(card: Card) -> tuple[bool, bool, int, str]:
        number = min(card.printings, default="").partition(" ")[2]
        return not card.picture, not card.in_boosters, len(number), number

    return min(printings, key=oddness).picture


def merge_printings(printings: Iterable[Card]) -> list[Card]:
    """One card a name, with the ids of all its printings. Arena's `A-` versions join the original."""
    groups: dict[str, list[Card]] = {}
    for card in printings:
        groups.setdefault(name_key(without_rebalance_prefix(card.name)), []).append(card)
    merged = []
    for group in groups.values():
        usual = min(group, key=lambda card: (card.name.startswith("A-"), not card.in_boosters))
        merged.append(
            replace(
                usual,
                aliases=tuple(sorted({alias for card in group for alias in card.aliases})),
                arena_ids=tuple(sorted({number for card in group for number in card.arena_ids})),
                printings=tuple(sorted({number for card in group for number in card.printings})),
                oracle_id=usual.oracle_id or max(card.oracle_id for card in group),
                arena_name=max(card.arena_name for card in group),
                picture=_usual_picture(group),
            )
        )
    # Scryfall marks no card of some recent sets as being in boosters.
    if sum(card.in_boosters for card in merged) < len(merged) / 3:
        return [replace(card, in_boosters=True) for card in merged]
    return merged
