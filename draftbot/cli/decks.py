"""`draftbot build`, `evaluate`, `compare` and `draft`."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options, playing
from draftbot.cli.html_files import check_page_path, write_page
from draftbot.cli.output import complain, print_json, say
from draftbot.core.errors import DraftbotError, FormatError

if TYPE_CHECKING:
    from draftbot.advisor.building import Build, BuildRequest
    from draftbot.advisor.evaluation import Evaluation, Report
    from draftbot.advisor.reading import CardList, Given
    from draftbot.drafting.limit import Limit
    from draftbot.models.context import SetContext

Pool = Annotated[
    str | None, Argument(metavar="POOL", help="A list, a draft log, -, or names separated by ';'.")
]
Batch = Annotated[str | None, Option(metavar="FILE", help="JSON lines, each with a pool; or -.")]
Colors = Annotated[
    str | None, Option(metavar="WUb", help="Main colours in capitals, splashes in lower case.")
]
Lands = Annotated[int | None, Option(metavar="N", help="By default the curve decides.")]
Sealed = Annotated[
    bool | None,
    Option("--sealed/--drafted", help="The opponents' decks. By default the pool's size tells."),
]


@dataclass
class _BuildOptions:
    colors: Colors = None
    lands: Lands = None
    pin: playing.Pinned = None
    ban: playing.Banned = None

    def request(self, line: dict[str, Any]) -> "BuildRequest":
        """Those of a batch line win. Raises FormatError."""
        from draftbot.advisor.building import BuildRequest
        from draftbot.cards.lists import entries_of

        colors, lands = line.get("colors", self.colors), line.get("lands", self.lands)
        if not isinstance(colors, str | None) or not isinstance(lands, int | None):
            raise FormatError('give colors as text, such as "WUb", and lands as a whole number.')
        pinned, banned = (
            entries_of(line.get(key) or "; ".join(names or ()), key)
            for key, names in (("pin", self.pin), ("ban", self.ban))
        )
        return BuildRequest(colors, lands, pinned, banned)


@dataclass
class _Playing:
    sealed: Sealed = None
    pilot: playing.Pilot = "heuristic"
    smooth_hands: options.SmoothHands = None
    workers: options.Workers = None
    ray: playing.Ray = None
    seed: options.Seed = 0

    def limit(self, games: int | None) -> "Limit":
        from draftbot.drafting.limit import USUAL_GAMES, Limit

        games = playing.usual_games(self.pilot, USUAL_GAMES, 400) if games is None else games
        return Limit(0, games, self.seed, self.pilot, self.smooth_hands, self.workers, self.ray)


def _one_or_a_batch(pool: str | None, batch: str | None) -> None:
    if (pool is None) == (batch is None):
        raise DraftbotError("give either a POOL or --batch FILE.")


@options.with_groups
def build(
    pool: Pool = None,
    *,
    wanted: _BuildOptions,
    optimize: Annotated[
        bool, Option("--optimize", help="Rebuild a list that is already a deck, too.")
    ] = False,
    sources: options.Sources,
    batch: Batch = None,
    as_json: options.Json = False,
) -> None:
    """Build 40 cards from a draft or sealed pool, as a list that Arena imports.

    Example: draftbot build pool.txt

    Example: draftbot build pool.txt --colors WUb --lands 16 --ban "Quick Study"
    """
    from draftbot.advisor import building
    from draftbot.advisor.reading import CardList, read_lists
    from draftbot.cards.lists import entries_of
    from draftbot.cli.batch import answer_batch, set_in
    from draftbot.cli.deck_report import show_built
    from draftbot.cli.given import read_given

    def answer(given: "Given", line: dict[str, Any]) -> "Build":
        context, (cards,) = read_lists(resolver, [CardList(given)], set_in(line))
        deck = building.build(context, cards, replace(wanted.request(line), optimize=optimize))
        return building.described(context, deck, optimize)

    _one_or_a_batch(pool, batch)
    resolver = sources.resolver(pool)
    if batch is not None:
        answer_batch(batch, lambda line: answer(entries_of(line.get("pool"), "pool"), line))
    else:
        (print_json if as_json else show_built)(
            answer(read_given(resolver, pool or "", "pool"), {})
        )


@options.with_groups
def evaluate(
    pool: Pool = None,
    games: Annotated[
        int | None, Option(min=1, help="By default 5,000, or 400 with a pilot that searches.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="DECK", help="One opposing deck, in place of the field.")
    ] = None,
    as_built: Annotated[
        bool, Option("--as-built", help="Play POOL unchanged, whatever it is; or a log's own deck.")
    ] = False,
    *,
    wanted: _BuildOptions,
    play: _Playing,
    log: Annotated[bool, Option("--log", help="Also print the first game, move by move.")] = False,
    html: Annotated[
        Path | None,
        Option(metavar="FILE", dir_okay=False, help="Write the first game as a page to watch."),
    ] = None,
    sources: options.Sources,
    batch: Batch = None,
    as_json: options.Json = False,
) -> None:
    """A deck, or a pool's best: its expected win rate, what to cut, other builds and simulated games.

    Example: draftbot evaluate pool.txt

    Example: draftbot evaluate deck.txt --as-built --html game.html
    """
    from draftbot.advisor import evaluation
    from draftbot.advisor.reading import CardList, Role
    from draftbot.cards.lists import entries_of
    from draftbot.cli.batch import answer_batch, set_in
    from draftbot.cli.deck_report import show_rest, show_verdict
    from draftbot.cli.given import read_given
    from draftbot.decks.assessment import assess

    def read(ours: "CardList", line: dict[str, Any]) -> tuple["SetContext", "Evaluation", "Limit"]:
        given = ours, rival, set_in(line), wanted.request(line), play.sealed
        context, asked = evaluation.read_evaluation(resolver, *given)
        return context, replace(asked, with_log=log or bool(html)), play.limit(games)

    def answer_line(line: dict[str, Any]) -> "Report":
        key = "pool" if line.get("deck") is None else "deck"
        cards, spare = entries_of(line.get(key), key), line.get("sideboard") or ()
        as_given = Role.AS_BUILT if key == "deck" else role
        ours = CardList(cards, as_given, entries_of(spare, "sideboard"))
        return evaluation.evaluate(*read(ours, line))

    _one_or_a_batch(pool, batch)
    if html and batch is not None:
        raise DraftbotError("--html is for one deck, so leave out --batch.")
    check_page_path(html)
    resolver, role = sources.resolver(pool), Role.AS_BUILT if as_built else Role.POOL
    rival = None if against is None else read_given(resolver, against, "against")
    if batch is not None:
        answer_batch(batch, answer_line)
        return
    ours = CardList(read_given(resolver, pool or "", "deck" if as_built else "pool"), role)
    context, asked, limit = read(ours, {})
    if verdict := None if as_json else assess(context, asked.deck):
        show_verdict(verdict)
    report = evaluation.evaluate(context, asked, limit)
    if html and report.replay:
        from draftbot.web.report import to_html

        write_page(html, to_html(report.replay))
    report = report if log else replace(report, replay=None)
    show_rest(report, verdict) if verdict else print_json(report)


@options.with_groups
def compare(
    decks: Annotated[
        list[str], Argument(metavar="DECK...", help="Two or more lists or draft logs.")
    ],
    games: Annotated[
        int | None,
        Option(min=0, help="To simulate with each; by default 5,000. 0 gives the same verdict."),
    ] = None,
    *,
    play: _Playing,
    sources: options.Sources,
    as_json: options.Json = False,
) -> None:
    """Say which of two or more decks is best, and what differs between them.

    Example: draftbot compare with-splash.txt without.txt
    """
    from draftbot.advisor import comparison
    from draftbot.advisor.reading import CardList, Role, decks_of, event_of, read_lists
    from draftbot.cli.deck_report import show_comparison
    from draftbot.cli.given import read_given

    if decks.count("-") > 1:
        raise DraftbotError("only one deck can read standard input.")
    resolver = sources.resolver(decks[0])
    named = {f"deck {number}": deck for number, deck in enumerate(decks, 1)}
    lists = [
        CardList(read_given(resolver, deck, at), Role.DECK, label=at) for at, deck in named.items()
    ]
    context, read = read_lists(resolver, lists)
    limit = play.limit(games).at(" ".join(event_of(listed.given) for listed in lists))
    found = comparison.compare(context, decks_of(context, read), limit, play.sealed)
    if as_json:
        print_json(found)
    else:
        show_comparison(found, decks)


class Drafter(StrEnum):
    IMITATION = "imitation"
    LOOKAHEAD = "lookahead"


def draft(
    code: options.SetArgument,
    pods: Annotated[
        int | None, Option(min=1, max=100_000, help="How many pods a bot drafts in your seat.")
    ] = None,
    drafter: Annotated[Drafter, Option(help="How that bot picks.")] = Drafter.IMITATION,
    seats: Annotated[
        int | None, Option(min=2, max=16, help="By default 8, or 4 with two picks a turn.")
    ] = None,
    pack_size: Annotated[int | None, Option(min=10, max=30, help="By default the set's.")] = None,
    picks_a_turn: Annotated[int, Option(min=1, max=4, help="2 for pick-two.")] = 1,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file for the log of your seat's picks.")
    ] = None,
    think: options.Think = 0.5,
    games: options.DeckGames = 5000,
    model: options.Model = None,
    cards: options.CardFiles = None,
    database: options.Database = None,
    seed: Annotated[
        int | None, Option(min=0, max=2**63 - 1, help="Opens the same packs again.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Practise against bots; or have a bot take your seat, and show its pool and deck.

    Example: draftbot draft SOS

    Example: draftbot draft SOS --pods 3 --out bots.jsonl
    """
    import secrets

    from draftbot.cli.report import deck_summary, listed
    from draftbot.datasets.formats.draft_log import write_log
    from draftbot.drafting.limit import Limit
    from draftbot.drafting.pods import PodRules
    from draftbot.models.context import context_of
    from draftbot.study.practice import Practice, bots_drafts

    if out and out.exists():
        raise DraftbotError(f"{out} exists and would be lost. Give --out a new name.")
    resolver = options.new_resolver(code, model, cards, database)
    context = context_of(replace(resolver.whole_set().spec, pack_size=pack_size))
    rules = PodRules(
        seats or PodRules.for_picks_a_turn(picks_a_turn).seats, pack_size, picks_a_turn
    )
    if pods is None:
        from draftbot.cli.practice import PracticeScreen

        if drafter != Drafter.IMITATION:
            raise DraftbotError("--drafter is for the bot that --pods puts in your seat.")
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        complain(f"You and {rules.seats - 1} bots. To open these packs again: --seed {seed}")
        practice = Practice(context, seed, rules)
        PracticeScreen(resolver, practice, Limit(think, games, seed), out, as_json).play()
        return
    about = {"set": context.code, "model": context.model.name}
    drafted = bots_drafts(context, pods, seed or 0, rules, drafter == Drafter.LOOKAHEAD)
    if out:
        write_log(out, (logged for logged, _ in drafted))
    for number, (logged, deck) in enumerate(drafted, 1):
        if as_json:
            print_json({**about, "pool": Counter(logged.pool), "deck": deck.cards})
        else:
            say(f"Pod {number}. {deck_summary(deck)}")
            say(f"{listed('Deck', deck.cards)}\n{listed('Sideboard', deck.sideboard)}\n")
