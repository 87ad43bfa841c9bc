"""Reading card data from Scryfall, MTGJSON and 17Lands' table of Arena ids."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from draftbot.cards import table
from draftbot.cards.card import Card, Face, display_name
from draftbot.cards.catalog import Catalog
from draftbot.cards.features import card_features, with_features
from draftbot.cards.mana import in_color_order
from draftbot.cards.names import name_key, without_rebalance_prefix
from draftbot.errors import FormatError
from draftbot.spreadsheets import FLAGS, find_sheet, whole_number_in
from draftbot.storage import expecting_shape
from draftbot.textfiles import read_text

Json = Mapping[str, Any]

_LARGEST_FILE_MB = 1024
_NOT_CARDS = {"token", "double_faced_token", "emblem", "art_series", "planar", "scheme", "vanguard"}
_ID_TABLE_COLUMNS = {"id", "expansion", "name", "rarity"}


def read_cards(paths: Iterable[Path], code: str = "") -> Catalog:
    """The cards in these files, whose kinds are told from their content.

    Reads a Scryfall list, reply page, single card or bulk JSON lines; an MTGJSON v5 set; 17Lands'
    id table; or a draftbot card table. Any may be compressed. An id table adds Arena ids to the
    other files' cards; alone, it gives the cards of the set `code`. Raises FormatError.
    """
    printings: list[Card] = []
    stored: list[Card] = []
    id_rows: list[Json] = []
    codes: list[str] = []
    for path in paths:
        text = read_text(path, _LARGEST_FILE_MB)
        with expecting_shape(path, "card file"):
            if not text.lstrip().startswith(("[", "{")):
                id_rows += read_id_table(text, str(path))
                continue
            for document in _json_documents(text, path):
                if isinstance(document, dict) and "format" in document:
                    catalog = table.from_document(document, path)
                    stored += catalog.cards
                    codes += [catalog.code] * len(catalog)
                    continue
                for card_set, card in cards_in(document, path):
                    printings.append(card)
                    codes.append(card_set.upper())
    cards = [*stored, *with_features(merge_printings(printings))]
    cards = cards or _cards_from_id_table(id_rows, code)
    if not cards:
        raise FormatError(f"the card files hold no cards{f' of {code}' if code else ''}.")
    commonest = max(sorted(set(codes)), key=codes.count, default="")
    return Catalog(code or commonest or "CUSTOM", with_arena_ids(cards, id_rows))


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
            yield from ((data.get("code", ""), card) for card in from_mtgjson(data))
            return
        document = data
    for entry in document:
        if not isinstance(entry, dict) or not {"type_line", "card_faces"} & entry.keys():
            raise FormatError(f"{path}: not Scryfall cards, an MTGJSON set or a card table.")
        if not entry.get("name"):
            raise FormatError(f"{path}: a card in it has no name.")
        if entry.get("layout") not in _NOT_CARDS:
            yield entry.get("set", ""), from_scryfall(entry)


def _face(name: str, entry: Json, cost: str, type_line: str, text: str) -> Face:
    fields = (cost, type_line, "power", "toughness", "loyalty", text)
    return Face(
        name.strip(), *("" if entry.get(key) is None else str(entry[key]) for key in fields)
    )


def _rarity(text: str) -> str:
    return {"basic": "common", "bonus": "special"}.get(text.lower(), text.lower())


def _with_every_face(faces: Iterable[Face], full_name: str) -> tuple[Face, ...]:
    """Some sources leave out a second face; its name must still find the card."""
    faces = tuple(dict.fromkeys(faces))
    names = list(dict.fromkeys(full_name.split(" // ")))
    return (*faces, *map(Face, names[len(faces) :]))


def from_scryfall(entry: Json) -> Card:
    parts = entry.get("card_faces") or [entry]
    layout = entry.get("layout", "normal")
    faces = (_face(part["name"], part, "mana_cost", "type_line", "oracle_text") for part in parts)
    renamed = (part.get(key) for part in (entry, *parts) for key in ("printed_name", "flavor_name"))
    return Card(
        name=display_name(entry["name"], layout),
        faces=_with_every_face(faces, entry["name"]),
        rarity=_rarity(entry.get("rarity", "")),
        layout=layout,
        color_identity=in_color_order(entry.get("color_identity", ())),
        keywords=tuple(entry.get("keywords", ())),
        aliases=tuple(dict.fromkeys(filter(None, renamed))),
        arena_ids=(int(entry["arena_id"]),) if entry.get("arena_id") else (),
        oracle_id=entry.get("oracle_id") or parts[0].get("oracle_id", ""),
        in_boosters=entry.get("booster", True),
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
            rarity=_rarity(entry.get("rarity", "")),
            layout=layout,
            color_identity=in_color_order(entry.get("colorIdentity", ())),
            keywords=tuple(entry.get("keywords", ())),
            aliases=tuple(filter(None, (entry.get("flavorName"), entry.get("printedName")))),
            arena_ids=(int(arena_id),) if arena_id else (),
            oracle_id=identifiers.get("scryfallOracleId", ""),
            in_boosters=bool(entry.get("boosterTypes")),
        )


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
                oracle_id=usual.oracle_id or max(card.oracle_id for card in group),
            )
        )
    # Scryfall marks no card of some recent sets as being in boosters.
    if sum(card.in_boosters for card in merged) < len(merged) / 3:
        return [replace(card, in_boosters=True) for card in merged]
    return merged


def read_id_table(text: str, source: str) -> list[Json]:
    if (sheet := find_sheet(text, source, _ID_TABLE_COLUMNS.issubset)) is None:
        raise FormatError(
            f"{source} line 1: not Scryfall or MTGJSON data, nor 17Lands' table of Arena ids "
            f"(columns {', '.join(sorted(_ID_TABLE_COLUMNS))})."
        )
    rows: list[Json] = []
    for place, cells in sheet.rows:
        arena_id = whole_number_in(cells.get("id", ""))
        if arena_id is None or not cells.keys() >= set(sheet.header) - {""}:
            raise FormatError(f"{place}: cut off, or has no Arena id.")
        mana_value = whole_number_in(cells.get("mana_value") or "0")
        if not cells["name"] or mana_value is None:
            raise FormatError(f"{place}: needs a name, and a number as its mana value.")
        if cells["rarity"].lower() != "token":
            rows.append({**cells, "id": arena_id, "mana_value": mana_value})
    return rows


def with_arena_ids(cards: Iterable[Card], id_rows: Iterable[Json]) -> list[Card]:
    """Add the ids of every printing: Arena shows a reprint or a basic land under any of them."""
    ids: dict[str, set[int]] = {}
    for row in id_rows:
        ids.setdefault(name_key(without_rebalance_prefix(row["name"])), set()).add(int(row["id"]))

    def ids_of(card: Card) -> tuple[int, ...]:
        found = (ids.get(name_key(name), ()) for name in (card.name, *card.aliases))
        return tuple(sorted(set(card.arena_ids).union(*found)))

    return [replace(card, arena_ids=ids_of(card)) for card in cards]


def assumed_cost(mana_value: float, colors: str) -> str:
    """For a table that gives colours and mana value but no cost: one pip a colour."""
    generic = int(mana_value) - len(colors)
    return f"{{{generic}}}" * (generic > 0) + "".join(f"{{{color}}}" for color in colors)


def _cards_from_id_table(id_rows: Iterable[Json], code: str) -> list[Card]:
    cards = []
    for row in id_rows:
        if code and row["expansion"].upper() != code:
            continue
        colors = in_color_order(row.get("color_identity", "").upper())
        cost = assumed_cost(row["mana_value"], colors)
        types = row.get("types", "").title()
        card = Card(
            name=row["name"],
            faces=(Face(row["name"], "" if "Land" in types else cost, types),),
            rarity=_rarity(row["rarity"]),
            color_identity=colors,
            in_boosters=FLAGS.get(row.get("is_booster", "").lower(), True),
        )
        cards.append(replace(card, features=card_features(card)))
    return merge_printings(cards)
