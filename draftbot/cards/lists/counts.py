"""Telling which columns of a sheet hold the number of copies."""

import re
from collections.abc import Sequence
from statistics import median

from draftbot.core.errors import FormatError
from draftbot.core.files.spreadsheets import Row, whole_number_in

PLAIN_TITLES = ("count", "quantity", "qty", "copies", "amount")

_COUNT_WORD = re.compile(
    r"qty|quantit|quantidad|(?<!dis)(?<!ac)count(?!er|ry)|copies|amount|anzahl|menge|stück|cantidad"
    r"|aantal|antal|ilość|количество|枚数|数量|how_many|(?:number|num|no|#)_(?:of_)?cards"
    r"|(?:^|_)(?:qnt|qnty|qtd|qtde|qte|qté|quant|cnt|amt|pcs|owned)(?:_|$)|^(?:total|have|x)$"
)
_COUNT_OF_ANOTHER_THING = re.compile(r"trade|wish|want|price|cost|value|mana|game|win|seen|pick")
_OTHER_FIGURE = re.compile(
    r"power|toughness|loyalty|collector|rating|rarity|grade"
    r"|(?:^|_)(?:cmc|mv|cc|id|cn|usd|eur|tix|paid|pack|round|seat|turn|tier|rank|score|stars"
    r"|elo|gih|gp|oh|gd|gns|ata|alsa|row|index|order|page|defense|priority"
    r"|set|edition|condition|language|tags?|notes?)(?:_|$)|^card_(?:number|no|#)$"
)
_FINISH = re.compile(r"(?:^|_)(?:reg|regular|normal|non|nonfoil|foils?|etched|premium)(?:_|$)")
_FLAG = re.compile(r"foil|premium|sideboard(?:ed)?|maybeboard|custom")
_NUMBER_TITLES = ("#", "n", "no", "nr", "num", "number")
"""These head row numbers and collector numbers as well as counts."""
_TIMES = re.compile(r"[x×] ?(\d+)|(\d+) ?[x×]", re.IGNORECASE)
_USUAL_MOST_COPIES = 4


def count_columns(header: Sequence[str], rows: Sequence[Row], source: str) -> list[str]:
    """Those that add up to a row's copies; none if a row is one copy. Raises FormatError."""
    columns = [t for t in dict.fromkeys(header) if not _COUNT_OF_ANOTHER_THING.search(t)]
    cells = {title: [cell for row in rows if (cell := row.first(title))] for title in columns}
    if None in map(_number, cells.get("total", ())):
        columns.remove("total")  # A price.
    titled = [title for title in columns if _COUNT_WORD.search(title)]
    filled = [title for title in titled if any(map(_number, cells[title]))] or titled[:1]
    plain = [title for title in PLAIN_TITLES if title in titled]
    finishes = [title for title in filled if _FINISH.search(title)]
    totals = [title for title in filled if "total" in title and title != "total"]
    if plain and not finishes:
        return [next((title for title in plain if title in filled), plain[0])]
    if totals or "total" in filled:
        return totals[:1] or ["total"]
    if filled == finishes != [] or len(filled) == 1:
        return filled
    if filled:
        raise FormatError(
            f"{source}: the columns {_listed(filled)} could each be the number of copies. "
            'Keep one, or add their sum as "Total Count".'
        )
    likely = [title for title in columns if _could_be_counts(title, cells[title])]
    if len(likely) == 1 and _are_counts(likely[0], cells[likely[0]]):
        return likely
    if likely:
        raise FormatError(
            f"{source}: the numbers under {_listed(likely)} may be numbers of copies. "
            'If so, head that column "Count"; if not, delete it.'
        )
    return []


def copies_in(row: Row, columns: Sequence[str]) -> str | int:
    """The cell itself where it is no count, for the refusal to show."""
    cells = [cell for column in columns if (cell := row.first(column))]
    if not cells:
        return "" if columns else 1
    unreadable = (cell for cell in cells if _number(cell) is None)
    return next(unreadable, sum(_number(cell) or 0 for cell in cells))


def _number(cell: str) -> int | None:
    times = _TIMES.fullmatch(cell)
    return whole_number_in(times[1] or times[2] if times else cell)


def _could_be_counts(title: str, cells: Sequence[str]) -> bool:
    numbers = [number for number in map(_number, cells) if number is not None]
    if _OTHER_FIGURE.search(title) or 2 * len(numbers) <= len(cells) or set(numbers) == {1}:
        return False
    is_flag = max(numbers) <= 1 and bool(_FLAG.search(title))
    is_run = numbers == [*range(numbers[0], numbers[0] + len(numbers))]
    numbers_rows = is_run and len(numbers) > (1 if title in ("", *_NUMBER_TITLES) else 4)
    return any(numbers) and not (is_flag or numbers_rows) and median(numbers) <= _USUAL_MOST_COPIES


def _are_counts(title: str, cells: Sequence[str]) -> bool:
    """Rows and collector numbers do not repeat as counts do."""
    repeats = 2 * len(set(cells)) <= len(cells)
    return all(map(_TIMES.fullmatch, cells)) or (title in _NUMBER_TITLES and repeats)


def _listed(titles: Sequence[str]) -> str:
    return " and ".join(f'"{title.replace("_", " ") or "no title"}"' for title in titles[:5])
