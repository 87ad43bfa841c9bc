"""Taking a reviewer's grades from a page or a file into a set's stored list."""

import logging
from collections.abc import Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from draftbot.cards.catalog import Catalog
from draftbot.cards.grades import (
    KIND,
    VERSION,
    Grades,
    grades_for,
    grades_path,
    in_catalog,
    parse_grades,
    remember_grades,
)
from draftbot.cards.lists import some_of
from draftbot.cards.set_finder import SetFinder
from draftbot.core.errors import DraftbotError, FormatError, NewerFormatError
from draftbot.core.files.archives import read_text
from draftbot.core.files.locks import locked
from draftbot.core.files.storage import is_set_code, read_document, set_code
from draftbot.core.messages import Action, Message
from draftbot.core.words import counted
from draftbot.scrapers.pages import Pages, is_url

log = logging.getLogger(__name__)

_HIGHEST_OF_SHORT_SCALES = 10


class Keeping(Enum):
    """What may happen to the grades that a set has already."""

    ADD = auto()
    UPDATE = auto()
    REPLACE = auto()


class SetGrades(NamedTuple):
    code: str | None
    grades: Grades
    file: Path | None = None


def take_grades(
    source: str,
    code: str | None,
    column: str,
    card_files: Sequence[Path],
    refresh: bool,
    keeping: Keeping = Keeping.ADD,
) -> SetGrades:
    """Store them, and give all that the set then has. `source` may be just a set's name."""
    if is_set_code(source.upper()) and not Path(source).exists():
        return _stored(source)
    text = Pages(refresh).get(source).text if is_url(source) else read_text(Path(source))
    grades, finder = parse_grades(text, source, column), SetFinder(card_files)
    code = code or finder.set_of(grades)
    if code is None:
        problem = "No set on hand has these cards, so nothing was stored."
        log.warning(Message(problem, Action.NAME_SET()))
        return SetGrades(None, grades)
    code = set_code(code)
    given = finder.files.catalog(code) if finder.files else ()
    if catalog := (finder.store.get(code) or Catalog(code, ())).overlaid_with(given):
        grades = in_catalog(grades, catalog, source)
    else:
        log.warning("%s is not on hand, so the names were stored unchecked.", code)
    with locked(grades_path(code).parent):
        stored = {} if keeping == Keeping.REPLACE else _grades_to_keep(code)
        if catalog:
            # They may have been stored unchecked, under other spellings.
            stored = {getattr(catalog.get(name), "name", name): stored[name] for name in stored}
        if stored and keeping == Keeping.ADD:
            _check_addition(grades, stored, code, source)
        grades = stored | grades
        remember_grades(code, grades, source if is_url(source) else Path(source).name)
    return SetGrades(code, grades, grades_path(code))


def _grades_to_keep(code: str) -> Grades:
    """A newer release's file is sound, and must not be written over as a damaged one is."""
    try:
        read_document(grades_path(code), KIND, VERSION)
    except NewerFormatError:
        raise
    except FormatError:
        return {}
    return grades_for(code)


def _check_addition(new: Grades, stored: Grades, code: str, source: str) -> None:
    have = f"the {counted(len(stored), 'grade')} that {code} has"
    if changed := [name for name, grade in new.items() if stored.get(name, grade) != grade]:
        problem = f"would change {len(changed)} of {have} ({some_of(changed)})"
    elif new.keys() - stored.keys() and _scale_of(new) != _scale_of(stored):
        problem = f"is on another scale than {have}"
    else:
        return
    raise DraftbotError(
        f"{source}: {problem}, so nothing was stored.",
        Action.UPDATE_GRADES(),
        Action.REPLACE("them"),
    )


def _scale_of(grades: Grades) -> tuple[bool, bool]:
    """Ranks, marks out of 5 or 10, and marks out of 100 cannot be compared."""
    highest = max(grades.values())
    return highest < 0, highest > _HIGHEST_OF_SHORT_SCALES


def forget_grades(code: str) -> SetGrades:
    grades_path(code).unlink(missing_ok=True)
    return SetGrades(set_code(code), {})


def _stored(code: str) -> SetGrades:
    if not (grades := grades_for(code)):
        raise DraftbotError(
            f"{code}: no such file, and no grades for such a set.",
            Action.STORE_GRADES(set_code(code)),
        )
    return SetGrades(set_code(code), grades, grades_path(code))
