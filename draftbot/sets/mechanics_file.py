"""Reading the definitions of mechanics that a user has typed."""

import json
import re
from collections.abc import Iterator

from draftbot.core.errors import FormatError

MOST_DEFINITIONS, LONGEST_DEFINITION = 50, 1000
_HEADING = r"(?P<heading>[^\s(:=\"'][^(:=\"]{0,60}?)"
_FORMS = tuple(
    re.compile(form)
    for form in (
        rf"To {_HEADING}, (?P<text>.+)",
        rf"{_HEADING}\.? ?\((?P<text>.+)\)\.?",
        rf"{_HEADING} ?(?::|=|\t| [—–-] | means )\s*(?P<text>.*)",
    )
)
_EXAMPLE = 'Write a name, a colon and rules text, as in "Flourish N: Scry N, then draw a card."'


def definitions_in(text: str, source: str) -> dict[str, str]:
    """One a line, or a JSON object of them. Raises FormatError."""
    is_json = text.lstrip().startswith(("{", "["))
    definitions: dict[str, str] = {}
    for place, heading, meaning in (_from_json if is_json else _from_lines)(text, source):
        if not meaning:
            raise FormatError(f'{place}: "{heading}" has no text. {_EXAMPLE}')
        if len(meaning) > LONGEST_DEFINITION:
            raise FormatError(
                f"{place}: a definition has {LONGEST_DEFINITION:,} characters at most."
            )
        if definitions.setdefault(heading, meaning) != meaning:
            raise FormatError(f'{place}: "{heading}" is defined twice.')
    if not definitions:
        raise FormatError(f"{source}: defines no mechanic. {_EXAMPLE}")
    if len(definitions) > MOST_DEFINITIONS:
        raise FormatError(f"{source}: defines more than {MOST_DEFINITIONS} mechanics.")
    return definitions


def _tidied(text: str) -> str:
    text = " ".join(text.split())
    is_quoted = text[:1] == text[-1:] == '"' and text.count('"') == 2
    return text[1:-1].strip() if is_quoted else text


def _from_lines(text: str, source: str) -> Iterator[tuple[str, str, str]]:
    """A line goes on from the one above if it is indented further, or that one has not ended."""
    entries: list[list[str]] = []
    indent = 0
    for number, line in enumerate(text.replace("\u200b", "").splitlines(), 1):
        if not (bare := re.sub(r"^[-*•] ", "", line.strip())) or bare.startswith("#"):
            continue
        found = next(
            filter(None, (form.fullmatch(bare.replace("\xa0", " ")) for form in _FORMS)), None
        )
        depth = len(line) - len(line.lstrip())
        if entries and (
            not entries[-1][2] or (depth > indent and not found) or _runs_on(entries[-1][2], found)
        ):
            entries[-1][2] = f"{entries[-1][2]} {bare}".strip()
        elif found:
            entries.append([f"{source} line {number}", _tidied(found["heading"]), found["text"]])
            indent = depth
        else:
            raise FormatError(f"{source} line {number}: is not a definition. {_EXAMPLE}")
    for place, heading, meaning in entries:
        yield place, heading, _tidied(meaning)


def _runs_on(before: str, found: re.Match[str] | None) -> bool:
    is_in_quotes = sum(map(before.count, '"“”')) % 2 == 1
    return is_in_quotes or found is None


def _from_json(text: str, source: str) -> Iterator[tuple[str, str, str]]:
    try:
        given = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{source}: is not valid JSON ({error}).") from error
    if not isinstance(given, dict) or not all(isinstance(one, str) for one in given.values()):
        raise FormatError(f"{source}: JSON must be one object, of names and their rules text.")
    for heading, meaning in given.items():
        yield source, _tidied(heading), _tidied(meaning)
