"""MTGO's `.dek` files."""

from collections.abc import Iterator

from draftbot.cards.lists.entries import Entry, checked_entry
from draftbot.errors import FormatError
from draftbot.files.spreadsheets import FLAGS


def recognises(text: str) -> bool:
    return text.lstrip().startswith("<")


def read(text: str, source: str) -> Iterator[Entry]:
    from xml.etree import ElementTree

    if "<!DOCTYPE" in text.upper() or "<!ENTITY" in text.upper():
        raise FormatError(f"{source} line 1: not an MTGO .dek file.")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise FormatError(f"{source} line {error.position[0]}: cut off or not XML.") from error
    if root.tag.rpartition("}")[2] != "Deck":
        raise FormatError(f"{source} line 1: not an MTGO .dek file.")
    for item in root.iterfind(".//{*}Cards"):
        entry = checked_entry(item.get("Name", ""), item.get("Quantity", 1), source)
        yield entry._replace(in_sideboard=FLAGS.get(item.get("Sideboard", "").lower(), False))
