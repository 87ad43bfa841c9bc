"""The mechanics that a user has defined for a set, as they are stored."""

from collections.abc import Mapping
from pathlib import Path

from draftbot.core.files.storage import (
    expecting_shape,
    home,
    read_document,
    set_path,
    write_document,
)

KIND = "mechanics"
VERSION = 1
Definitions = Mapping[str, str]
"""Each mechanic as it is printed, such as `Flourish N`, and the rules text that it stands for."""


def mechanics_path(code: str) -> Path:
    return set_path(home() / "mechanics", code, ".json")


def defined_for(code: str) -> dict[str, str]:
    """Raises FormatError if the file is damaged."""
    if not (path := mechanics_path(code)).exists():
        return {}
    with expecting_shape(path, KIND):
        stored = read_document(path, KIND, VERSION)["definitions"]
        return {heading.strip(): text.strip() for heading, text in stored.items()}


def store_definitions(code: str, definitions: Definitions) -> None:
    if definitions:
        body = {"set": code, "definitions": dict(definitions)}
        write_document(mechanics_path(code), KIND, VERSION, body)
    else:
        mechanics_path(code).unlink(missing_ok=True)
