"""How a result looks at a prompt and in a notebook: a few lines, however much it holds."""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import fields, is_dataclass
from html import escape
from itertools import islice
from typing import Any, TypeVar

Kind = TypeVar("Kind", bound=type)

_LONGEST_VALUE, _LONGEST_SENTENCE = 60, 300
_MOST_FIELDS, _MOST_ITEMS = 10, 7


def displayed(
    names: str = "", rows: str = "", columns: str = "", most: int = 10
) -> Callable[[Kind], Kind]:
    """Shows these attributes, by default a dataclass's first fields. Put it above `@dataclass`.

    A notebook also shows the first `most` items of the attribute `rows`, with these `columns`. A `repr`
    that the class has written for itself stays.
    """

    def decorate(kind: Any) -> Any:
        def shown(result: object) -> dict[str, Any]:
            return {name: getattr(result, name) for name in names.split() or _fields_of(result)}

        def as_text(result: object) -> str:
            parts = (f"{name}={_short(value)}" for name, value in shown(result).items())
            return f"{type(result).__name__}({', '.join(parts)})"

        def as_html(result: object) -> str:
            facts = [[name, value] for name, value in shown(result).items() if name != rows]
            listed = _rows_table(getattr(result, rows), rows, columns.split(), most) if rows else ""
            return f"<div>{_table(type(result).__name__, [], facts)}{listed}</div>"

        is_generated = is_dataclass(kind) and kind.__dataclass_params__.repr  # type: ignore[union-attr]
        if is_generated or kind.__repr__ is object.__repr__:
            kind.__repr__ = as_text
        kind._repr_html_ = as_html
        return kind

    return decorate


def _fields_of(result: Any) -> list[str]:
    public = (field for field in fields(result) if field.repr and not field.name.startswith("_"))
    return [field.name for field in public if field.metadata.get("key", True)][:_MOST_FIELDS]


def _short(value: object, longest: int = _LONGEST_VALUE) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, str):
        return repr(str(value) if len(value) <= longest else f"{value[: longest - 3]}...")
    if shape := getattr(value, "shape", None):
        return f"<{' x '.join(map(str, shape))}>"
    if is_dataclass(value):
        # Another result, if it is short.
        text = repr(value) if hasattr(value, "_repr_html_") else ""
        return text if 0 < len(text) <= _LONGEST_SENTENCE else f"<{type(value).__name__}>"
    if not isinstance(value, Sized):
        return str(value)[:longest]
    if isinstance(value, list | tuple) and len(value) <= _MOST_ITEMS:
        text = ", ".join(map(_short, value))
        if len(text) <= longest:
            return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    return f"<{len(value):,} item{'s' * (len(value) != 1)}>"


def _rows_table(
    items: Sequence[Any] | Mapping[str, Any], name: str, columns: list[str], most: int
) -> str:
    def cells(item: Any) -> list[object]:
        return [getattr(item, column) for column in columns] if columns else [item]

    if isinstance(items, Mapping):
        first = [[key, *cells(item)] for key, item in islice(items.items(), most)]
        titles = columns and ["", *columns]
    else:
        first, titles = [*map(cells, items[:most])], columns
    caption = (
        f"{name}: the first {len(first)} of {len(items):,}" if len(items) > len(first) else name
    )
    return _table(caption, titles, first) if first else ""


def _table(caption: str, titles: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        text = value[:_LONGEST_SENTENCE] if isinstance(value, str) else _short(value)
        # Notebooks set what lies between two dollar signs as a formula.
        return f"<td>{escape(text).replace('$', '<span>$</span>')}</td>"

    head = "".join(f"<th>{title}</th>" for title in titles)
    body = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in rows)
    return f"<table><caption><b>{caption}</b></caption><tr>{head}</tr>{body}</table>"
