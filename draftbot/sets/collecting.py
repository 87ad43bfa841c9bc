"""Collecting the draft logs that an archive page links to."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit

from draftbot.cards.grade_pages import parse_page
from draftbot.core.errors import DraftbotError, FormatError, NetworkError
from draftbot.core.files.archives import members, read_text
from draftbot.core.files.storage import atomic_file
from draftbot.core.messages import Action, framed
from draftbot.core.progress import progress_bar
from draftbot.datasets.detection import drafts_in, is_seventeen_lands
from draftbot.datasets.skipped import Skipped
from draftbot.scrapers.pages import Pages, is_url, joined

LARGEST_LOG_MB = 128

_LOG_SUFFIX = re.compile(r"\.(?:txt|log|jsonl?|csv|gz|tgz|xz|bz2|zip|tar)$", re.IGNORECASE)
_LOG_WORDS = re.compile(r"\b(?:download|export|logs?)\b", re.IGNORECASE)
_PAGE_SUFFIXES = (".html", ".htm", ".pdf", ".png", ".jpg", ".exe")


@dataclass
class Collected:
    files: list[Path] = field(default_factory=list)
    skipped: Skipped = field(default_factory=Skipped)


def collect_logs(
    source: str,
    folder: Path,
    pages: Pages,
    *,
    most: int,
    other_sites: bool = False,
    base_url: str = "",
) -> Collected:
    """Save each linked file that is a log. `base_url` is the address that a saved page came from.

    Files are named by their content, so a log is kept once and no player's name is in a path.
    """
    if is_url(source):
        page = pages.get(source)
        text, base_url = page.text, page.url
    else:
        text = read_text(Path(source))
    if not (links := _log_links(text, source, base_url)):
        raise FormatError(f"{source}: links to nothing that looks like a draft log.")
    collected = Collected()
    with progress_bar("Logs", len(links)) as report:
        for number, link in enumerate(links):
            try:
                if number >= most:
                    raise FormatError(
                        f"{link}: past the first {most:,} links.", Action.RAISE("most")
                    )
                if not is_url(link) and (base_url or urlsplit(link).scheme):
                    raise FormatError(f"{link}: not a web address, so it is not followed.")
                if is_url(link) and base_url and not (other_sites or _same_site(link, base_url)):
                    raise FormatError(f"{link}: on another site.", Action.GIVE("other_sites"))
                content = (
                    pages.get(link, LARGEST_LOG_MB).content
                    if is_url(link)
                    else _beside(source, link)
                )
                if (path := _save(content, link, folder)) not in collected.files:
                    collected.files.append(path)
            except (FormatError, NetworkError) as error:
                collected.skipped.add(error.message)
            report(number + 1)
    if not collected.files:
        problem = f"{source}: none of its {len(links)} links gave a log. The first: "
        raise DraftbotError(framed(problem, collected.skipped.reasons[0]))
    return collected


def _log_links(text: str, source: str, base: str) -> list[str]:
    page = parse_page(text, source)
    if own_base := page.find("base", href=True):
        base = joined(base, str(own_base["href"]))
    links = []
    for anchor in page.find_all("a", href=True):
        try:
            link = urldefrag(joined(base, str(anchor["href"]))).url
            parts = urlsplit(link)
        except ValueError:
            continue
        is_offered = anchor.has_attr("download") or _LOG_WORDS.search(anchor.get_text(" "))
        is_file = _LOG_SUFFIX.search(parts.path) or _LOG_SUFFIX.search(parts.query)
        is_page = parts.path.lower().endswith(_PAGE_SUFFIXES) or link == base
        is_an_action = parts.scheme and not parts.path.startswith("/") and not parts.netloc
        if (is_file or (is_offered and not is_page)) and not is_an_action:
            links.append(link)
    return list(dict.fromkeys(links))


def _same_site(link: str, base: str) -> bool:
    base_host, other = (urlsplit(url).netloc.lower().removeprefix("www.") for url in (base, link))
    return base_host == other


def _beside(page: str, link: str) -> bytes:
    """A saved page's link to a file that was saved with it. It may not lead out of their folder."""
    folder = Path(page).resolve().parent
    try:
        path = (folder / unquote(urlsplit(link).path)).resolve()
        if (
            path.is_relative_to(folder)
            and path.is_file()
            and path.stat().st_size <= LARGEST_LOG_MB << 20
        ):
            return path.read_bytes()
    except (OSError, ValueError) as error:
        raise FormatError(f"{link}: cannot be read ({error}).") from error
    raise FormatError(
        f"{link}: not beside the saved page, whose address is not known.", Action.GIVE("base_url")
    )


def _save(content: bytes, link: str, folder: Path) -> Path:
    _check_is_log(content, link)
    suffix = _LOG_SUFFIX.search(urlsplit(link).path)
    name = hashlib.sha256(content).hexdigest()[:16] + (suffix[0].lower() if suffix else ".log")
    with atomic_file(folder / name) as scratch:
        scratch.write_bytes(content)
    return folder / name


def _check_is_log(content: bytes, link: str) -> None:
    problem = FormatError(f"{link}: holds no draft.")
    for member in members(content, link):
        try:
            if isinstance(member, FormatError):
                raise member
            if is_seventeen_lands(member) or next(drafts_in(member, Skipped()), None):
                return
        except FormatError as error:
            problem = error
    raise problem
