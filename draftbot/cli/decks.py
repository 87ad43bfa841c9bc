"""`draftbot build`, `evaluate` and `draft`."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options, playing
from draftbot.cli.output import print_json, say
from draftbot.errors import DraftbotError

if TYPE_CHECKING:
    from draftbot.cards.lists import Entry

Pool = Annotated[
    str | None, Argument(metavar="POOL", help="A list, a draft log, -, or names separated by ';'.")
]
Batch = Annotated[str | None, Option(metavar="FILE", help="JSON lines, each with a pool; or -.")]


def _answer_requests(
    pool: str | None,
    batch: str | None,
    code: str | None,
    answer: Callable[[list["Entry"], str | None, bool], dict[str, Any]],
    takes_decks: bool = False,
    as_built: bool = False,
) -> dict[str, Any] | None:
    """Answer a batch in full, or return the answer for the one pool."""
    from draftbot.cards.lists import entries_of
    from draftbot.cli.batch import answer_batch
    from draftbot.datasets.arguments import read_deck, read_entries

    def answer_line(request: dict[str, Any]) -> dict[str, Any]:
        key = "deck" if takes_decks and request.get("deck") is not None else "pool"
        chosen = request.get("set") or code
        return answer(
            entries_of(request.get(key), key), chosen and str(chosen), as_built or key == "deck"
        )

    if (pool is None) == (batch is None):
        raise DraftbotError("give either a POOL or --batch FILE.")
    if batch is not None:
        answer_batch(batch, answer_line)
        return None
    if as_built:
        entries, is_deck = read_deck(pool or "", "POOL")
        return answer(entries, code, is_deck)
    return answer(read_entries(pool or "", "POOL"), code, False)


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
    from draftbot.advisor.lookup import Advisors
    from draftbot.cli.output import complain
    from draftbot.cli.report import bred_summary, deck_summary

    if (pin or ban) and not optimize:
        raise DraftbotError("--pin and --ban are for --optimize.")
    advisors = Advisors(model, cards or ())

    def answer(entries: list["Entry"], chosen: str | None, _: bool) -> dict[str, Any]:
        advisor = advisors.for_entries(entries, chosen)
        pool_cards, figures = advisor.pool_of(entries), dict[str, Any]()
        if optimize:
            from draftbot.games.magic.lab import bred_deck
            from draftbot.learning.lab import Request
            from draftbot.learning.workers import Workers

            request = Request(
                seed=seed, workers=Workers(workers, ray), pinned=pin or (), banned=ban or ()
            )
            deck, figures = bred_deck(advisor, pool_cards, request)
        else:
            deck = advisor.build(pool_cards)
        if not (as_json or batch):
            complain(f"{advisor.set_code}, model: {advisor.model_name}. {deck_summary(deck)}")
            complain(f"{bred_summary(figures)}\n" if figures else "")
            say(deck.to_arena())
        about = {"set": advisor.set_code, "model": advisor.model_name, "colors": deck.colors}
        return {**about, "deck": deck.cards, "sideboard": deck.sideboard, **figures}

    if (record := _answer_requests(pool, batch, code, answer)) and as_json:
        print_json(record)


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
    from draftbot.advisor import evaluation
    from draftbot.advisor.lookup import Advisors
    from draftbot.advisor.report import report_record
    from draftbot.cards.lists import main_deck
    from draftbot.cli.report import show_report
    from draftbot.datasets.arguments import read_deck
    from draftbot.drafting.simulation import SimulationConfig
    from draftbot.learning.workers import Workers

    advisors, simulation = (
        Advisors(model, cards or ()),
        SimulationConfig(
            games or playing.usual_games(pilot, 5000, 400),
            seed,
            pilot,
            smooth_hands,
            Workers(workers, ray),
        ),
    )
    opposing, is_built = read_deck(against, "--against") if against is not None else (None, True)

    def answer(entries: list["Entry"], chosen: str | None, is_deck: bool) -> dict[str, Any]:
        advisor = advisors.for_entries(entries, chosen)
        playable = advisor.playable
        make_deck = evaluation.as_built if is_built else playable.builder.build
        rival = make_deck(advisor.pool_of(opposing)) if opposing is not None else None
        if is_deck:
            deck, others = evaluation.as_built(advisor.pool_of(main_deck(entries))), {}
        else:
            pool_cards = advisor.pool_of(entries)
            deck = playable.builder.build(pool_cards)
            others = playable.builder.alternatives(pool_cards, deck)
        report = evaluation.evaluate(playable, deck, others, rival, simulation)
        transcript = evaluation.first_game(playable, deck, rival, simulation) if log else []
        if not (as_json or batch):
            say(
                "\n".join([*transcript, ""] if log else [])
                + f"{advisor.set_code}, model: {advisor.model_name}.\n"
            )
            show_report(report, "that deck" if rival else f"{len(playable.field)} drafted decks")
        about = {"set": advisor.set_code, "model": advisor.model_name}
        return about | report_record(report) | ({"log": transcript} if log else {})

    if (record := _answer_requests(pool, batch, code, answer, True, as_built)) and as_json:
        print_json(record)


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
