"""17Lands' public data sets. Nothing else of their site may be used."""

import logging
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from draftbot.cards.set_names import in_file_names, spellings
from draftbot.core.errors import NetworkError
from draftbot.scrapers.client import Client, NotFoundError, base_url

log = logging.getLogger(__name__)

Result = TypeVar("Result")

DRAFT_EVENTS = ("PremierDraft", "TradDraft", "PickTwoDraft", "PickTwoTradDraft", "QuickDraft")
"""Those most like Premier Draft first."""


class UnpublishedError(NetworkError):
    """17Lands is answering, and has no such dump yet."""


class SeventeenLands:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._site = base_url("DRAFTBOT_17LANDS_URL", "https://www.17lands.com")
        self._files = base_url("DRAFTBOT_17LANDS_DATA_URL", "https://data.17landscapes.com")
        self._has_probed = False

    @property
    def id_table_url(self) -> str:
        return f"{self._files}/analysis_data/cards/cards.csv"

    @cached_property
    def _listing(self) -> list[dict[str, Any]] | NetworkError:
        try:
            listing = self._client.json(f"{self._site}/api/public_datasets")
            if not isinstance(listing, list) or not all(isinstance(row, dict) for row in listing):
                raise NetworkError("it is not a list of data sets.")
        except NetworkError as error:
            log.warning(
                "17Lands' list of files is unavailable (%s) Trying the usual address.", error
            )
            return error
        return listing

    def _listed(self, code: str, event: str, kind: str) -> tuple[str, str]:
        """The address and date that the listing gives, if any."""
        for row in self._listing if isinstance(self._listing, list) else ():
            if (
                str(row.get("expansion")).upper() in spellings(code)
                and str(row.get("event_type")).lower() == event.lower()
                and isinstance(urls := row.get("urls"), dict)
                and urls.get(kind)
            ):
                return str(urls[kind]), str(row.get("last_updated") or "")
        return "", ""

    def events_of(self, code: str, kind: str) -> list[str]:
        """The draft formats that may have this kind of dump. The listing lags, or may be down."""
        if not isinstance(self._listing, list):
            return list(DRAFT_EVENTS)
        usual, *others = DRAFT_EVENTS
        return [usual, *(event for event in others if self._listed(code, event, kind)[0])]

    def with_dump(
        self, code: str, event: str, kind: str, use: Callable[[str, str], Result]
    ) -> Result:
        """Call `use` with the `draft` or `game` file's address and date: listed, else the usual.

        Raises UnpublishedError, or NetworkError if the file exists or may exist.
        """
        listed, date = self._listed(code, event, kind)
        name = f"{kind}_data_public.{in_file_names(code)}.{event}.csv.gz"
        usual = f"{self._files}/analysis_data/{kind}_data/{name}"
        failure = None
        if listed and listed != usual:
            try:
                return use(listed, date)
            except NetworkError as error:
                log.warning("The listed address failed (%s) Trying the usual one.", error)
                failure = error
        try:
            return use(usual, date)
        except NotFoundError as error:
            if listed:
                raise failure or NetworkError(
                    f"17Lands lists this dump, but {error} Try again later."
                ) from error
            if error.status == 403:
                self._check_not_shut_out(error)
            raise UnpublishedError(str(error)) from error

    def _check_not_shut_out(self, refusal: NotFoundError) -> None:
        """403 is also the answer for a missing file, so ask for one that is always there."""
        if isinstance(self._listing, list) or self._has_probed:
            return
        try:
            self._client.request(self.id_table_url, stream=True).close()
        except NetworkError as error:
            doubt = (
                f"17Lands refuses every request, so a dump may exist ({refusal}) Try again later "
                "or from another network, or upgrade draftbot if the files have moved."
            )
            # With a listing that is merely gone, a bucket without these files answers the same.
            if getattr(self._listing, "status", None) != 404:
                raise NetworkError(doubt) from error
            log.warning("%s", doubt)
        self._has_probed = True
