"""17Lands' public data sets. Nothing else of their site may be used."""

import logging
from functools import cached_property
from typing import Any, NamedTuple

from draftbot.errors import NetworkError
from draftbot.scrapers.client import Client, base_url

log = logging.getLogger(__name__)

CREDIT = "Data from the 17Lands public data sets (17lands.com, CC BY 4.0)."


class Dump(NamedTuple):
    url: str
    edition: str = ""


class SeventeenLands:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._site = base_url("DRAFTBOT_17LANDS_URL", "https://www.17lands.com")
        self._files = base_url("DRAFTBOT_17LANDS_DATA_URL", "https://data.17landscapes.com")

    @property
    def id_table_url(self) -> str:
        return f"{self._files}/analysis_data/cards/cards.csv"

    @cached_property
    def _listing(self) -> list[dict[str, Any]]:
        try:
            listing = self._client.json(f"{self._site}/api/public_datasets")
            if not isinstance(listing, list) or not all(isinstance(row, dict) for row in listing):
                raise NetworkError("it is not a list of data sets.")
        except NetworkError as error:
            log.warning(
                "17Lands' list of files is unavailable (%s) Trying the usual address.", error
            )
            return []
        return listing

    def dump(self, code: str, event: str, kind: str) -> Dump:
        """Where the `draft` or `game` file is, or would be if it has been published."""
        for row in self._listing:
            listed = (str(row.get("expansion")).upper(), str(row.get("event_type")).lower())
            if listed == (code, event.lower()) and (url := (row.get("urls") or {}).get(kind)):
                return Dump(url, str(row.get("last_updated") or ""))
        name = f"{kind}_data_public.{code}.{event}.csv.gz"
        return Dump(f"{self._files}/analysis_data/{kind}_data/{name}")
