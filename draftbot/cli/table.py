"""`draftbot app`, `watch`, `serve` and `sets`."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import as_text, complain, print_json, print_table, say
from draftbot.core.errors import DraftbotError, FormatError

if TYPE_CHECKING:
    from draftbot.arena.background import Background
    from draftbot.arena.live import LiveDraft
    from draftbot.web.state import ServerState

Pictures = Annotated[
    bool, Option("--pictures/--no-pictures", help="Have the page load them from Scryfall.")
]
Log = Annotated[
    Path | None, Option(metavar="FILE", help="Arena's Player.log; found when left out.")
]
Save = Annotated[
    bool, Option("--save/--no-save", help="Keep each draft and game under DRAFTBOT_HOME.")
]


@dataclass
class LiveAdvice(options.Sources):
    seed: options.Seed = 0
    think: options.Think = 3
    games: options.DeckGames = 5000
    save: Save = True

    @contextmanager
    def following(
        self, log: Path | None, may_wait: bool = False
    ) -> Iterator[tuple["LiveDraft", "Background"]]:
        from draftbot.arena.background import Background
        from draftbot.arena.live import LiveDraft
        from draftbot.drafting.limit import Limit
        from draftbot.study.saved_drafts import SavedDrafts

        resolver = self.resolver(log)
        resolver.check()
        if log and not log.is_file() and (log.exists() or not may_wait):
            raise FormatError(f"{log}: no such file. Name Arena's Player.log, or leave it out.")
        limit = Limit(self.think, self.games, self.seed)
        saved = SavedDrafts() if self.save else None
        with (
            closing(Background()) as background,
            closing(LiveDraft(log, resolver, background, limit, saved)) as live,
            suppress(KeyboardInterrupt),
        ):
            yield live, background

    @contextmanager
    def serving(self, log: Path | None, pictures: bool) -> Iterator["ServerState"]:
        from draftbot.web.state import ServerState

        with self.following(log, may_wait=True) as (live, background):
            if log and not log.exists():
                complain(f"Waiting for {log}, which does not exist yet.")
            yield ServerState(live, background, pictures)


@options.with_groups
def watch(
    log: Annotated[
        Path | None, Argument(metavar="[LOG]", help="Arena's Player.log; found when left out.")
    ] = None,
    mini: Annotated[bool, Option("--mini", help="The overlay's panel, in a window.")] = False,
    once: Annotated[bool, Option("--once", help="Show what the log holds now, and stop.")] = False,
    *,
    advice: LiveAdvice,
    as_json: options.Json = False,
) -> None:
    """Follow a draft in Arena: advise on each pack as it appears, and then track its games.

    Example: draftbot watch

    Example: draftbot watch --mini
    """
    from draftbot.arena.paths import find_log
    from draftbot.cli.live_screen import follow

    if mini and (once or as_json):
        raise DraftbotError("--mini is a window; --once and --json are for the terminal.")
    if mini:
        from draftbot.cli.overlay import open_panel

        open_panel(log, advice)
        return
    log = log or find_log()
    with advice.following(log) as (live, _):
        complain(f"Following {log}")
        live.start(keep_following=not once)
        if once and not (live.draft or live.view.game) and live.view.notices:
            raise FormatError(" ".join(map(as_text, live.view.notices)))
        follow(live, as_json, once)


@options.with_groups
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8765,
    host: Annotated[str, Option(help="Any but a loopback address needs --token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="DRAFTBOT_TOKEN", help="A secret that every request must carry.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name that it is reached by.")
    ] = None,
    open_page: Annotated[bool, Option("--open", help="Open the page in your browser.")] = False,
    pictures: Pictures = True,
    log: Log = None,
    *,
    advice: LiveAdvice,
) -> None:
    """Serve the page, the JSON API and Draftmancer's bot protocol.

    Example: draftbot serve --open
    """
    from draftbot.web import server
    from draftbot.web.guard import Access
    from draftbot.web.sockets import address_of, listening

    access = Access.checked(host, token, allow_host or ())
    with (
        listening(host, port) as listener,
        advice.serving(log, pictures) as server_state,
    ):
        address = address_of(listener)
        if token:
            address += "?token=YOUR-TOKEN"
        complain(f"Serving on {address}  (Ctrl-C stops it)")
        server.run(listener, server_state, access, open_page)


@options.with_groups
def app(
    port: Annotated[int, Option(min=0, max=65535, help="If it is taken, any that is free.")] = 8765,
    window: Annotated[bool, Option("--window/--no-window", help="Open the page.")] = True,
    exit_with_window: Annotated[
        bool, Option("--exit-with-window", help="Stop when the last window is closed.")
    ] = False,
    quit_app: Annotated[bool, Option("--quit", help="Stop the app that is running.")] = False,
    pictures: Pictures = True,
    log: Log = None,
    *,
    advice: LiveAdvice,
) -> None:
    """Open draftbot in a window: live advice, decks and practice.

    Example: draftbot app
    """
    from draftbot.web import instance
    from draftbot.web.window import open_window

    if quit_app:
        complain("Stopped draftbot." if instance.stop_running() else "draftbot is not running.")
        return
    with instance.claimed(port) as (address, listener):
        if listener is None:
            complain(f"draftbot is already running at {address}")
            if log or advice != LiveAdvice() or not pictures:
                complain(
                    "Warning: it keeps its own options. To change them, first run: draftbot app --quit"
                )
            if window:
                open_window(address)
            return
        complain(f"Serving on {address}  (Ctrl-C stops it)")
        if window:
            # The browser starts while the server loads, and its request waits on the socket.
            threading.Thread(target=open_window, args=[address], daemon=True).start()
        from draftbot.web import server

        with advice.serving(log, pictures) as server_state:
            server.run_app(listener, server_state, exit_with_window)


def sets(database: options.Database = None, as_json: options.Json = False) -> None:
    """List the sets on hand, what the advice for each rests on, and how to get more.

    Example: draftbot sets
    """
    from draftbot.core.files.storage import home
    from draftbot.sets.inventory import basis_for

    resolver = options.new_resolver(database=database)
    rows = [(row, basis_for(resolver.spec(row.set).catalog())) for row in resolver.sets()]
    if as_json:
        print_json({"sets": [asdict(row) | basis._asdict() for row, basis in rows]})
        return
    print_table(
        ["Set", ">Cards", "From", "Pick model", "Draftmancer"],
        (
            [row.set, str(row.cards), row.source, row.model, "yes" if row.has_oracle_ids else "-"]
            for row, _ in rows
        ),
    )
    alike: dict[str, list[str]] = {}
    for row, basis in rows:
        sentences = " ".join(map(as_text, basis)).strip()
        alike.setdefault(sentences.replace(f"fetch {row.set}`", "fetch SET`"), []).append(row.set)
    for sentences, codes in alike.items():
        say(f"\n{', '.join(codes)}\n  {sentences}")
    say("\nFor any other set, `draftbot fetch SET` is enough; training is optional.")
    say(f"Your sets, models and drafts are in {home()}")
