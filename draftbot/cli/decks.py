"""`draftbot build`, `evaluate`, `compare` and `draft`."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options, playing
from draftbot.cli.output import print_json, say
from draftbot.core.errors import DraftbotError

if TYPE_CHECKING:
    from draftbot.advisor.deck_requests import BuildRequest, Evaluated
    from draftbot.advisor.lookup import Advisors
    from draftbot.drafting.simulation import SimulationConfig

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

_OPTIMIZER_GAMES = 4000


def _one_or_a_batch(pool: str | None, batch: str | None) -> None:
    if (pool is None) == (batch is None):
        raise DraftbotError("give either a POOL or --batch FILE.")


def _set_in(line: dict[str, Any], default: str | None) -> str | None:
    return str(line["set"]) if line.get("set") else default


def _build_request(
    colors: str | None,
    lands: int | None,
    pin: list[str] | None,
    ban: list[str] | None,
    optimize: bool = False,
) -> "BuildRequest":
    from draftbot.advisor.deck_requests import BuildRequest
    from draftbot.cards.lists import typed_entries

    pinned, banned = (
        [entry for name in names or () for entry in typed_entries(name)] for names in (pin, ban)
    )
    return BuildRequest(colors, lands, pinned, banned, optimize)


def _build_line(
    advisors: "Advisors",
    code: str | None,
    request: "BuildRequest",
    simulation: "SimulationConfig | None",
    line: dict[str, Any],
) -> dict[str, Any]:
    from draftbot.advisor.deck_requests import CardList, build_list
    from draftbot.cards.lists import entries_of

    pool = CardList(entries_of(line.get("pool"), "pool"))
    advisor = advisors.for_entries(pool.entries, _set_in(line, code))
    return build_list(advisor, pool, request.updated(line)).record(simulation)


def _evaluate_line(
    advisors: "Advisors",
    code: str | None,
    as_built: bool,
    request: "BuildRequest",
    play: Callable[..., "Evaluated"],
    line: dict[str, Any],
) -> dict[str, Any]:
    from draftbot.advisor.deck_requests import CardList
    from draftbot.cards.lists import entries_of

    key = "pool" if line.get("deck") is None else "deck"
    cards = CardList(entries_of(line.get(key), key), as_built or key == "deck")
    cards = cards.with_sideboard(entries_of(line.get("sideboard") or (), "sideboard"))
    advisor = advisors.for_entries(cards.entries, _set_in(line, code))
    return play(advisor, cards, request=request.updated(line)).record()


def build(
    pool: Pool = None,
    colors: Colors = None,
    lands: Lands = None,
    pin: playing.Pinned = None,
    ban: playing.Banned = None,
    optimize: Annotated[
        bool, Option("--optimize", help="Then swap cards while the expected win rate rises.")
    ] = False,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    code: options.SetOption = None,
    model: options.Model = None,
    cards: options.CardFiles = None,
    batch: Batch = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Build 40 cards from a draft or sealed pool, as a list that Arena imports.

    Example: draftbot build pool.txt

    Example: draftbot build pool.txt --colors WUb --lands 16 --ban "Quick Study"
    """
    from draftbot.advisor.deck_requests import CardList, build_list
    from draftbot.advisor.lookup import Advisors
    from draftbot.cli.batch import answer_batch
    from draftbot.cli.deck_report import show_built
    from draftbot.datasets.arguments import read_entries

    _one_or_a_batch(pool, batch)
    advisors, request = (
        Advisors(model, cards or (), options.arena_database),
        _build_request(colors, lands, pin, ban, optimize),
    )
    simulation = None
    if optimize:
        from draftbot.drafting.simulation import SimulationConfig
        from draftbot.learning.workers import Workers

        simulation = SimulationConfig(_OPTIMIZER_GAMES, seed, workers=Workers(workers, ray))
    if batch is not None:
        answer_batch(batch, partial(_build_line, advisors, code, request, simulation))
        return
    given = CardList(read_entries(pool or "", "POOL"))
    built = build_list(advisors.for_entries(given.entries, code), given, request)
    if as_json:
        print_json(built.record(simulation))
    else:
        show_built(built, optimize)


def evaluate(
    pool: Pool = None,
    games: Annotated[
        int | None, Option(min=1, help="By default 5,000, or 400 with a pilot that searches.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="DECK", help="One opposing deck, in place of the field.")
    ] = None,
    as_built: Annotated[
        bool, Option("--as-built", help="POOL is a finished deck; play it unchanged.")
    ] = False,
    colors: Colors = None,
    lands: Lands = None,
    pin: playing.Pinned = None,
    ban: playing.Banned = None,
    sealed: Sealed = None,
    pilot: playing.Pilot = "heuristic",
    smooth_hands: options.SmoothHands = False,
    log: Annotated[bool, Option("--log", help="Also print the first game, move by move.")] = False,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    code: options.SetOption = None,
    model: options.Model = None,
    cards: options.CardFiles = None,
    batch: Batch = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """A pool's best deck: its expected win rate, what to cut, other builds and simulated games.

    Example: draftbot evaluate pool.txt

    Example: draftbot evaluate deck.txt --as-built
    """
    from draftbot.advisor.deck_requests import CardList, evaluate_list
    from draftbot.advisor.lookup import Advisors
    from draftbot.cli.batch import answer_batch
    from draftbot.cli.deck_report import show_evaluated
    from draftbot.datasets.arguments import read_deck, read_entries
    from draftbot.drafting.simulation import SimulationConfig
    from draftbot.learning.workers import Workers

    _one_or_a_batch(pool, batch)
    advisors, games = (
        Advisors(model, cards or (), options.arena_database),
        games or playing.usual_games(pilot, 5000, 400),
    )
    request = _build_request(colors, lands, pin, ban)
    play = partial(
        evaluate_list,
        against=None if against is None else CardList(*read_deck(against, "--against")),
        simulation=SimulationConfig(games, seed, pilot, smooth_hands, Workers(workers, ray)),
        with_transcript=log,
        sealed=sealed,
    )
    if batch is not None:
        answer_batch(batch, partial(_evaluate_line, advisors, code, as_built, request, play))
        return
    if as_built:
        given = CardList(*read_deck(pool or "", "POOL"))
    else:
        given = CardList(read_entries(pool or "", "POOL"))
    evaluated = play(advisors.for_entries(given.entries, code), given, request=request)
    if as_json:
        print_json(evaluated.record())
    else:
        show_evaluated(evaluated)


def compare(
    decks: Annotated[
        list[str], Argument(metavar="DECK...", help="Two or more lists or draft logs.")
    ],
    games: Annotated[
        int | None,
        Option(min=0, help="To simulate with each; by default 5,000. 0 gives the same verdict."),
    ] = None,
    sealed: Sealed = None,
    pilot: playing.Pilot = "heuristic",
    smooth_hands: options.SmoothHands = False,
    workers: options.Workers = None,
    ray: playing.Ray = None,
    code: options.SetOption = None,
    model: options.Model = None,
    cards: options.CardFiles = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Say which of two or more decks is best, and what differs between them.

    Example: draftbot compare with-splash.txt without.txt
    """
    from draftbot.advisor.deck_requests import CardList, about, compare_lists
    from draftbot.advisor.lookup import Advisors
    from draftbot.cli.deck_report import show_comparison
    from draftbot.datasets.arguments import read_deck
    from draftbot.drafting.simulation import SimulationConfig
    from draftbot.learning.workers import Workers

    if decks.count("-") > 1:
        raise DraftbotError("only one deck can read standard input.")
    lists = [CardList(*read_deck(deck, "DECK")) for deck in decks]
    entries = [entry for given in lists for entry in given.entries]
    advisor = Advisors(model, cards or (), options.arena_database).for_entries(entries, code)
    games = playing.usual_games(pilot, 5000, 400) if games is None else games
    simulation = (
        SimulationConfig(games, seed, pilot, smooth_hands, Workers(workers, ray)) if games else None
    )
    comparison = compare_lists(advisor, lists, simulation, sealed)
    if as_json:
        print_json(about(advisor) | vars(comparison))
    else:
        show_comparison(advisor, comparison, decks)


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

    from draftbot.advisor.jobs import Effort
    from draftbot.advisor.seats import AdvisorSpec
    from draftbot.cli.output import complain
    from draftbot.cli.report import deck_summary, listed
    from draftbot.core.files.storage import set_code
    from draftbot.datasets.formats.draft_log import write_log
    from draftbot.drafting.pods import PodRules
    from draftbot.study.practice import Practice, bots_drafts

    if out and out.exists():
        raise DraftbotError(f"{out} exists and would be lost. Give --out a new name.")
    spec = AdvisorSpec(set_code(code), model, tuple(cards or ()), (), pack_size)
    advisor = spec.advisor()
    rules = PodRules(
        seats or PodRules.for_picks_a_turn(picks_a_turn).seats, pack_size, picks_a_turn
    )
    if pods is None:
        from draftbot.cli.practice import PracticeScreen

        if drafter != Drafter.IMITATION:
            raise DraftbotError("--drafter is for the bot that --pods puts in your seat.")
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        complain(f"You and {rules.seats - 1} bots. To open these packs again: --seed {seed}")
        practice = Practice(spec, advisor, seed, rules)
        PracticeScreen(practice, Effort(think, games, seed), out, as_json).play()
        return
    about = {"set": advisor.set_code, "model": advisor.model_name}
    drafted = bots_drafts(advisor, pods, seed or 0, rules, drafter == Drafter.LOOKAHEAD)
    if out:
        write_log(out, (logged for logged, _ in drafted))
    for number, (logged, deck) in enumerate(drafted, 1):
        if as_json:
            print_json({**about, "pool": Counter(logged.pool), "deck": deck.cards})
        else:
            say(f"Pod {number}, model: {advisor.model_name}. {deck_summary(deck)}")
            say(f"{listed('Deck', deck.cards)}\n{listed('Sideboard', deck.sideboard)}\n")
