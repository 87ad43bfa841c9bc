"""Set files from MTGJSON."""

import hashlib
from pathlib import Path

from draftbot.core.errors import FormatError
from draftbot.core.files.storage import home, set_path
from draftbot.scrapers.client import Client, base_url
from draftbot.scrapers.downloads import download, forget


def download_set(client: Client, code: str) -> Path:
    """The set's file, checked against its published checksum. Raises NotFoundError."""
    url = f"{base_url('DRAFTBOT_MTGJSON_URL', 'https://mtgjson.com/api/v5')}/{code}.json.gz"
    checksum = client.request(f"{url}.sha256").text.strip()[:64].lower()

    def check(path: Path) -> None:
        if _checksum_of(path) != checksum:
            raise FormatError(f"{path}: does not match its checksum.")

    path = set_path(home() / "mtgjson", code, ".json.gz")
    if not path.exists() or _checksum_of(path) != checksum:
        forget(path)
        download(client, url, path, check)
    return path


def _checksum_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
