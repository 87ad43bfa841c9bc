"""Results as JSON. A result is a dataclass, and each field is a key unless it says otherwise."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter
from types import UnionType
from typing import TYPE_CHECKING, Any, TypeVar, Union, get_args, get_origin, get_type_hints

from draftbot.core.messages import Action, Message, Wording, plainly, worded

Result = TypeVar("Result")

HIDDEN = {"key": None}
INLINE = {"is_inline": True}
"""The field is a result itself, and its keys take its place."""
_SCALARS = frozenset({str, int, float, bool, type(None)})

if TYPE_CHECKING:
    shown = property
else:

    class shown(property):  # noqa: N801 (a decorator)
        """Words that follow from a result's fields. They are a key too, but are never stored."""


def key(name: str) -> dict[str, str]:
    """Like `HIDDEN` and `INLINE`, this is a field's metadata."""
    return {"key": name}


@cache
def keys_of(kind: type) -> dict[str, tuple[str, ...]]:
    """Each JSON key of a dataclass, with the attributes that lead to its value."""
    keys: dict[str, tuple[str, ...]] = {}
    for field in fields(kind):
        if field.metadata.get("is_inline"):
            inner = keys_of(get_type_hints(kind)[field.name])
            keys |= {name: (field.name, *path) for name, path in inner.items()}
        elif name := field.metadata.get("key", field.name):
            keys[name] = (field.name,)
    members = (member for base in reversed(kind.__mro__) for member in vars(base).items())
    return keys | {name: (name,) for name, member in members if isinstance(member, shown)}


def type_at(kind: type, name: str) -> Any:
    """Of a field, or of words that are `shown`."""
    return get_type_hints(kind).get(name) or get_type_hints(getattr(kind, name).fget)["return"]


@cache
def _getters(kind: type) -> dict[str, Callable[[Any], Any]]:
    return {name: attrgetter(".".join(path)) for name, path in keys_of(kind).items()}


class Row(Mapping[str, Any]):
    """A result that also answers to its JSON keys, as in `row["gain"]`."""

    def __getitem__(self, name: str) -> Any:
        return _getters(type(self))[name](self)

    def __iter__(self) -> Iterator[str]:
        return iter(keys_of(type(self)))

    def __len__(self) -> int:
        return len(keys_of(type(self)))


def to_json(value: Any, wording: Wording | None = plainly) -> Any:
    """What `json.dumps` takes. With no wording it is for storage, and keeps fields and remedies."""
    if (kind := type(value)) in _SCALARS:
        return value
    if kind is Message:
        remedies = ([action.name, *subjects] for action, subjects in value.remedies)
        return worded(value, wording) if wording else [value.problem, *remedies]
    if isinstance(value, list | tuple):
        return [item if type(item) in _SCALARS else to_json(item, wording) for item in value]
    if is_dataclass(kind) and not wording:
        return {field.name: to_json(getattr(value, field.name), None) for field in fields(kind)}
    if is_dataclass(kind):
        # Most values are plain, and a call for each would add a tenth to the server's time for a pick.
        return {
            name: part if type(part := get(value)) in _SCALARS else to_json(part, wording)
            for name, get in _getters(kind).items()
        }
    if isinstance(value, Mapping):
        return {name: to_json(item, wording) for name, item in value.items()}
    return value


def from_json(kind: type[Result], stored: object) -> Result:
    """Undoes `to_json` with no wording. A wrong shape raises KeyError, TypeError or ValueError."""
    result: Result = _reader(kind)(stored)  # type: ignore[arg-type]
    return result


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    if isinstance(kind, type) and is_dataclass(kind):
        readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda stored: kind(**{name: read(stored[name]) for name, read in readers.items()})
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        read = _reader(parts[0])
        return lambda stored: None if stored is None else read(stored)
    if origin in (list, tuple):
        read = _reader(parts[0])
        return lambda stored: origin(map(read, stored))
    if origin is dict:
        read = _reader(parts[1])
        return lambda stored: {parts[0](name): read(item) for name, item in dict(stored).items()}
    return _text if kind is str else lambda stored: stored


def _text(stored: Any) -> str:
    if isinstance(stored, str):
        return stored
    problem, *remedies = stored
    return Message(problem, *(Action[name](*subjects) for name, *subjects in remedies))
