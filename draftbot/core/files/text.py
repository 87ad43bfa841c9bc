"""Bytes as text, and text as JSON."""

import json
import re
from itertools import accumulate
from typing import Any

DEEPEST_JSON = 64

_JSON_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def decode(content: bytes) -> str:
    """Takes UTF-8 and UTF-16, with or without a byte-order mark, and Windows-1252.

    Libraries that guess from the letters misread short lists of names, or are slow to load.
    """
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def parse_json(text: str) -> Any:
    """Raises ValueError, with a reason fit for a message, for bad or too deeply nested JSON."""
    if text.count("[") + text.count("{") > DEEPEST_JSON:
        brackets = _JSON_STRING.sub("", text).encode(errors="ignore").translate(None, _NOT_BRACKETS)
        depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
        if any(depth > DEEPEST_JSON for depth in depths):
            raise ValueError(f"JSON nested more than {DEEPEST_JSON} deep")
    try:
        return json.loads(text.rstrip("\x1a"))
    except json.JSONDecodeError as error:
        where = f" at line {error.lineno}" * ("\n" in text.strip())
        raise ValueError(f"cut off or not JSON{where}: {error.msg}") from error
