"""Pages that a user points at, fetched as their site's robots.txt allows and kept for a day."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

import requests
from protego import Protego

from draftbot.core.errors import FormatError, NetworkError
from draftbot.core.files.recovery import warn_of_rebuilding
from draftbot.core.files.storage import (
    atomic_file,
    check_seal,
    expecting_shape,
    home,
    read_document,
    write_document,
)
from draftbot.core.files.text import decode
from draftbot.core.messages import Action
from draftbot.scrapers.client import Client, RefusedError

AGENT = "draftbot"
PAUSE = 1.0
LARGEST_PAGE_MB = 16

_KIND = "cached-page"
_CACHE_SECONDS = 24 * 60 * 60
_MOST_REDIRECTS = 5
_LONGEST_CRAWL_DELAY = 120
_PIECE_BYTES = 64 << 10
_FORBIDDEN_SITE = "17lands.com"


class Page(NamedTuple):
    url: str
    """After any redirects."""
    content: bytes
    charset: str = ""

    @property
    def text(self) -> str:
        # Servers often claim Latin-1 by default, so only other claims beat the content itself.
        if self.charset.lower() not in ("", "iso-8859-1", "utf-8"):
            with suppress(LookupError, UnicodeError):
                return self.content.decode(self.charset)
        return decode(self.content)


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def checked_url(url: str) -> str:
    """The address as it will be sent. Raises NetworkError if it is malformed or 17Lands' website."""
    try:
        sent = urldefrag(requests.Request("GET", url).prepare().url or "").url
        host = (urlsplit(sent).hostname or "").rstrip(".")
    except (requests.RequestException, ValueError) as error:
        raise NetworkError(f"{url[:200]} is not a web address.") from error
    if not is_url(sent):
        raise NetworkError(f"{url[:200]} is not a web address.")
    if f".{host}".endswith(f".{_FORBIDDEN_SITE}"):
        raise NetworkError(
            f"{url[:200]} is on the 17Lands website, whose terms forbid scraping it.",
            Action.FETCH_PUBLIC_DATA(),
        )
    return sent


class Pages:
    def __init__(self, refresh: bool = False) -> None:
        self._refresh = refresh
        self._client: Client | None = None
        self._rules: dict[str, Protego] = {}

    def get(self, url: str, most_megabytes: int = LARGEST_PAGE_MB) -> Page:
        """Raises NetworkError, also where the site or a redirect's target may not be scraped."""
        return self._get(checked_url(url), most_megabytes, is_robots=False)

    def _get(self, url: str, most_megabytes: int, is_robots: bool) -> Page:
        cached = home() / "pages" / hashlib.sha256(url.encode()).hexdigest()[:24]
        if not self._refresh and (page := _recalled(cached)):
            return page
        self._client = self._client or Client()
        target = url
        for _ in range(_MOST_REDIRECTS + 1):
            pause = PAUSE if is_robots else self._pause_before(target)
            with self._client.request(target, pause=pause, stream=True, redirects=False) as reply:
                if not reply.is_redirect:
                    page = Page(target, _content(reply, most_megabytes), reply.encoding or "")
                    _keep(cached, page)
                    return page
                target = checked_url(joined(target, reply.headers["Location"]))
        raise NetworkError(f"{url} redirects more than {_MOST_REDIRECTS} times.")

    def _pause_before(self, url: str) -> float:
        robots = urljoin(url, "/robots.txt")
        if robots not in self._rules:
            try:
                text = self._get(robots, 1, is_robots=True).text
            except RefusedError:
                # By RFC 9309 a 4xx means that there are no rules; any other failure stops us.
                text = ""
            self._rules[robots] = Protego.parse(text)
        rules = self._rules[robots]
        if not rules.can_fetch(url, AGENT):
            raise NetworkError(f"{robots} does not allow fetching {url}.")
        if (delay := rules.crawl_delay(AGENT) or 0) > _LONGEST_CRAWL_DELAY:
            raise NetworkError(f"{robots} asks for {delay:.0f} s between requests; not waiting.")
        return max(PAUSE, delay)


def joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return ""


def _content(reply: requests.Response, most_megabytes: int) -> bytes:
    content = bytearray()
    try:
        for piece in reply.iter_content(_PIECE_BYTES):
            content += piece
            if len(content) > most_megabytes << 20:
                raise NetworkError(f"{reply.url} is larger than {most_megabytes} MB.")
    except requests.RequestException as error:
        raise NetworkError(f"{reply.url} broke off ({type(error).__name__}). Try again.") from error
    return bytes(content)


def _recalled(path: Path) -> Page | None:
    about = path.with_suffix(".json")
    try:
        if time.time() - about.stat().st_mtime < _CACHE_SECONDS:
            check_seal(path)
            with expecting_shape(about, _KIND):
                marks = read_document(about, _KIND, 1)
                return Page(marks["url"], path.read_bytes(), marks["charset"])
    except FormatError:
        warn_of_rebuilding(path)
    except OSError:
        pass
    return None


def _keep(path: Path, page: Page) -> None:
    with atomic_file(path, sealed=True) as scratch:
        scratch.write_bytes(page.content)
    write_document(path.with_suffix(".json"), _KIND, 1, {"url": page.url, "charset": page.charset})
