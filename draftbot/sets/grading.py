"""Taking a reviewer's grades from a page or a file into a set's stored list."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from draftbot.cards.catalog import Catalog
from draftbot.cards.grades import (
    Grades,
    grades_for,
    grades_path,
    in_catalog,
    parse_grades,
    remember_grades,
)
from draftbot.cards.set_finder import SetFinder
from draftbot.core.errors import DraftbotError
from draftbot.core.files.archives import read_text
from draftbot.core.files.storage import is_set_code, set_code
from draftbot.core.messages import Action, Message
from draftbot.scrapers.pages import Pages, is_url

log = logging.getLogger(__name__)


class SetGrades(NamedTuple):
    code: str | None
    grades: Grades
    file: Path | None = None


def take_grades(
    source: str, code: str | None, column: str, card_files: Sequence[Path], refresh: bool
) -> SetGrades:
    """They replace the set's stored grades. If `source` is a set's name, those are given instead."""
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
    remember_grades(code, grades, source if is_url(source) else Path(source).name)
    return SetGrades(code, grades, grades_path(code))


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
