"""A parse tree that remembers what has been read, so that no clause is dropped unnoticed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Bookkeeping of the parser's own engine, and details that cannot matter between two seats.
_HARMLESS = frozenset((
    "type", "description", "sub_link", "declares_chosen_group", "forward_result",
    "consumes_source", "ability_tag", "use_lki", "reveal", "rest_order", "id", "granted_to",
    "owner_library", "selection", "chooser", "mode_descriptions", "mode_count", "persist",
    "active_zones", "characteristic_defining", "origin_ordinal", "cant_regenerate", "retarget",
    "actor", "consume_on_apply", "library_shuffle", "binding", "turn_plotted", "kind",
    "is_mana_ability",
))  # fmt: skip


class Unsupported(Exception):  # noqa: N818
    """A clause that the engine cannot express. The message names it in the parser's terms."""


def words(name: object) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", str(name)).lower()


class Node:
    """Any value of the tree. Asking for a missing field gives an empty node, which is false."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self._children: dict[str | int, Node] = {}
        self._is_settled = False

    def __bool__(self) -> bool:
        return not (self.value is None or self.value is False or self.value in ([], {}))

    def __getitem__(self, key: str) -> "Node":
        if key not in self._children:
            is_dict = isinstance(self.value, dict)
            self._children[key] = Node(self.value.get(key) if is_dict else None)
        return self._children[key]

    def __iter__(self) -> Iterator["Node"]:
        for at, item in enumerate(self.value if isinstance(self.value, list) else ()):
            yield self._children.setdefault(at, Node(item))

    def peek(self, key: str) -> Any:
        """A field's raw value, without counting it as understood."""
        return self.value.get(key) if isinstance(self.value, dict) else None

    @property
    def kind(self) -> str:
        """The variant, however it is spelled: `"A"`, `{"type": "A"}` or `{"A": ...}`."""
        if isinstance(self.value, dict):
            return str(self.value.get("type") or next(iter(self.value), ""))
        return "" if self.value is None else str(self.value)

    @property
    def payload(self) -> "Node":
        """What `{"A": ...}` or `{"type": "A", "data": ...}` holds."""
        return self["data"] if self.peek("type") else self[self.kind]

    @property
    def number(self) -> int:
        return int(self.value or 0)

    def settle(self) -> "Node":
        """Count all of this as dealt with."""
        self._is_settled = True
        return self

    def unread(self) -> Iterator[str]:
        if self._is_settled or not isinstance(self.value, dict | list):
            return
        for key, value in (
            self.value.items() if isinstance(self.value, dict) else enumerate(self.value)
        ):
            if key in self._children:
                yield from self._children[key].unread()
            elif Node(value) and key not in _HARMLESS:
                yield words(key if isinstance(key, str) else Node(value).kind)


class Notes:
    """What was left out of one card."""

    def __init__(self) -> None:
        self.ignored: list[str] = []

    def add(self, note: str) -> None:
        if note not in self.ignored:
            self.ignored.append(note)

    @contextmanager
    def optional(self, node: Node) -> Iterator[None]:
        """If this part proves unsupported, note that and carry on without it."""
        try:
            yield
        except Unsupported as reason:
            self.add(str(reason))
            node.settle()


def unsupported(what: str, node: Node) -> Unsupported:
    kind = node.kind
    if kind in ("Unimplemented", "Unrecognized", "Unknown"):
        return Unsupported(f"{what} that the parser could not read")
    return Unsupported(f"{what}: {words(kind)}")
