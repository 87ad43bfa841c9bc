"""What the XML formats share."""

from typing import TYPE_CHECKING

from draftbot.core.errors import FormatError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def root_of(text: str, source: str, tag: str) -> "Element":
    from xml.etree import ElementTree  # noqa: PLC0415 (start-up time)

    foreign = FormatError(f"{source} line 1: not an MTGO .dek file, nor a Cockatrice .cod file.")
    if "<!DOCTYPE" in text.upper() or "<!ENTITY" in text.upper():
        raise foreign
    try:
        root = ElementTree.fromstring(text.strip().rstrip("\x1a"))
    except ElementTree.ParseError as error:
        raise FormatError(f"{source} line {error.position[0]}: cut off or not XML.") from error
    if root.tag.rpartition("}")[2] != tag:
        raise foreign
    return root
