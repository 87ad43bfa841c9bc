"""`draftbot build`, `evaluate` and `draft`."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options, playing
from draftbot.cli.output import print_json, say
from draftbot.errors import DraftbotError

if TYPE_CHECKING:
    from draftbot.advisor.advisor import Advisor
    from draftbot.advisor.deck_requests import CardList, Evaluated
    from draftbot.advisor.lookup import Advisors
    from draftbot.learning.lab import Request

Pool = Annotated[
    str | None, Argument(metavar="POOL", help="A list, a draft log, -, or names separated by ';'.")
]
Batch = Annotated[str | None, Option(metavar="FILE", help="JSON lines, each with a pool; or -.")]


def _one_or_a_batch(pool: str | None, batch: str | None) -> None:
    if (pool is None) == (batch is None):
        raise DraftbotError("give either a POOL or --batch FILE.")


def _set_in(line: dict[str, Any], default: str | None) -> str | None:
    return str(line["set"]) if line.get("set") else default


def _build_line(
    advisors: "Advisors", code: str | None, optimizer: "Request | None", line: dict[str, Any]
) -> dict[str, Any]:
    from draftbot.advisor.deck_requests import CardList, build_list
    from draftbot.cards.lists import entries_of

    pool = CardList(entries_of(line.get("pool"), "pool"))
    advisor = advisors.for_entries(pool.entries, _set_in(line, code))
    return build_list(advisor, pool, optimizer).record()


def _evaluate_line(
    advisors: "Advisors",
    code: str | None,
    as_built: bool,
    play: Callable[["Advisor", "CardList"], "Evaluated"],
    line: dict[str, Any],
) -> dict[str, Any]:
    from draftbot.advisor.deck_requests import CardList
    from draftbot.cards.lists import entries_of

    key = "pool" if line.get("deck") is None else "deck"
    cards = CardList(entries_of(line.get(key), key), as_built or key == "deck")
    return play(advisors.for_entries(cards.entries, _set_in(line, code)), cards).record()


def build(
    pool: Pool = None,
    optimize: Annotated[
        bool, Option("--optimize", help="Breed the deck by simulated games.")
    ] = False,
    pin: playing.Pinned = None,
    ban: playing.Banned = None,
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
    """
    from draftbot.advisor.deck_requests import CardList, build_list
    from draftbot.advisor.lookup import Advisors
    from draftbot.cli.batch import answer_batch
    from draftbot.cli.report import show_built
    from draftbot.datasets.arguments import read_entries

    if (pin or ban) and not optimize:
        raise DraftbotError("--pin and --ban are for --optimize.")
    _one_or_a_batch(pool, batch)
    advisors, optimizer = Advisors(model, cards or (), options.arena_database), None
    if optimize:
        from draftbot.learning.lab import Request
        from draftbot.learning.workers import Workers

        optimizer = Request(
            seed=seed, workers=Workers(workers, ray), pinned=pin or (), banned=ban or ()
        )
    if batch is not None:
        answer_batch(batch, partial(_build_line, advisors, code, optimizer))
        return
    given = CardList(read_entries(pool or "", "POOL"))
    built = build_list(advisors.for_entries(given.entries, code), given, optimizer)
    if as_json:
        print_json(built.record())
    else:
        show_built(built)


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
    """Build a pool's best deck and play it against decks drafted from the same set.

    Example: draftbot evaluate pool.txt --games 10000
    """
    from draftbot.advisor.deck_requests import CardList, evaluate_list
    from draftbot.advisor.lookup import Advisors
    from draftbot.cli.batch import answer_batch
    from draftbot.cli.report import show_evaluated
    from draftbot.datasets.arguments import read_deck, read_entries
    from draftbot.drafting.simulation import SimulationConfig
    from draftbot.learning.workers import Workers

    _one_or_a_batch(pool, batch)
    advisors, games = (
        Advisors(model, cards or (), options.arena_database),
        games or playing.usual_games(pilot, 5000, 400),
    )
    play = partial(
        evaluate_list,
        against=None if against is None else CardList(*read_deck(against, "--against")),
        simulation=SimulationConfig(games, seed, pilot, smooth_hands, Workers(workers, ray)),
        with_transcript=log,
    )
    if batch is not None:
        answer_batch(batch, partial(_evaluate_line, advisors, code, as_built, play))
        return
    if as_built:
        given = CardList(*read_deck(pool or "", "POOL"))
    else:
        given = CardList(read_entries(pool or "", "POOL"))
    evaluated = play(advisors.for_entries(given.entries, code), given)
    if as_json:
        print_json(evaluated.record())
    else:
        show_evaluated(evaluated)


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
    from draftbot.advisor.practice import Practice, bots_drafts
    from draftbot.advisor.seats import AdvisorSpec
    from draftbot.cli.output import complain
    from draftbot.cli.report import deck_summary, listed
    from draftbot.datasets.formats.draft_log import write_log
    from draftbot.drafting.pods import PodRules
    from draftbot.files.storage import set_code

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
