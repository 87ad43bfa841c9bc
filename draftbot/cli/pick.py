"""`draftbot pick`."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import (
    CREDIT,
    complain,
    cost_text,
    number,
    percent,
    print_json,
    print_table,
    say,
    with_copies,
)
from draftbot.errors import DraftbotError, FormatError

if TYPE_CHECKING:
    from draftbot.advisor.turns import TurnAdvice
    from draftbot.cards.card import Card


def pick(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[CARD]...", help="The pack's cards, or one file."),
    ] = None,
    pack: Annotated[str | None, Option(metavar="FILE", help="A list, -, or a draft log.")] = None,
    pool: Annotated[
        str,
        Option("--pool", metavar="POOL", help="Your picks so far: a list, a log, -, or 'A; B; C'."),
    ] = "",
    take: options.Take = None,
    think: Annotated[
        float, Option(min=0, max=600, metavar="SECONDS", help="Look ahead to the finished deck.")
    ] = 0,
    code: options.SetOption = None,
    model: options.Model = None,
    cards: options.CardFiles = None,
    batch: Annotated[
        str | None, Option(metavar="FILE", help="JSON lines with pack, pool and maybe seen; or -.")
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Rank the cards of a pack.

    Example: draftbot pick "Stock Up" "Tome Blast" "Eager Glyphmage" --pool pool.txt
    """
    from draftbot.advisor.lookup import Advisors
    from draftbot.advisor.turns import advise_turn
    from draftbot.datasets.arguments import read_entries, read_pack, read_table

    advisors = Advisors(model, cards or (), options.arena_database)
    advise = partial(advise_turn, advisors, think=think, seed=seed)
    if batch is not None:
        from draftbot.cli.batch import answer_batch

        if names or pack or pool:
            raise DraftbotError("with --batch, each line gives its own pack and pool.")
        answer_batch(batch, partial(_answer_line, advise, code, take or 1))
        return
    if pool == "-" and "-" in (pack, *(names or ())):
        raise DraftbotError("only one of the pack and --pool can read standard input.")
    typed = read_pack(names or (), advisors.knows)
    table = read_table(pack, "--pack") if pack else typed
    history = [read_entries(pool, "--pool")] if pool and pool != pack else [table.pool, *table.seen]
    offered = typed.pack + table.pack if pack else table.pack
    advice = advise(code, [offered, *history], take or table.picks_a_turn)
    if as_json:
        print_json(advice.record())
    else:
        _show(advice, table.label)


def _answer_line(
    advise: Callable[..., "TurnAdvice"], code: str | None, take: int, line: dict[str, Any]
) -> dict[str, object]:
    from draftbot.cards.lists import entries_of

    seen = line.get("seen") or []
    if not isinstance(seen, list) or not all(isinstance(pack, list | dict) for pack in seen):
        raise FormatError("seen: give a list of packs, each a list of cards.")
    lists = [entries_of(line.get("pack"), "pack"), entries_of(line.get("pool") or [], "pool")]
    lists += [entries_of(pack, "seen") for pack in seen]
    code = str(line["set"]) if line.get("set") else code
    return advise(code, lists, line.get("take", take)).record()


def _show(advice: "TurnAdvice", label: str) -> None:
    from draftbot.advisor.turns import reason_for
    from draftbot.models.picks.inputs import PACKS

    advisor, pool, picks, later = advice.advisor, advice.pool, advice.picks, advice.later
    pack_number, pick_number = divmod(len(pool), advisor.catalog.pack_size)
    if pack_number >= PACKS and not label:
        complain(f"Warning: the pool has {len(pool)} cards, so a usual draft would be over.")
    label = label or f"pack {pack_number + 1} pick {pick_number // (1 + len(later)) + 1}"
    say(f"{advisor.set_code}, {label}. Model: {advisor.model_name}.")
    if not advisor.trained_on_set:
        *others, last = "their features", *advisor.hints
        basis = f"{', '.join(others)} and {last}" if others else f"{last} alone"
        say(f"It has seen no {advisor.set_code} picks and judges cards by {basis}.")
    say(f"\nTake {picks[0].card}: {reason_for(picks)}.")
    say("".join(f"Then {ranking[0].card}: {reason_for(ranking, 'left')}.\n" for ranking in later))
    columns = ["Card", "Cost", "R", ">Pick", ">Alone", ">Fit", ">Deck"]
    rows = [
        [
            with_copies(pick.card, pick.copies),
            cost_text(pick.mana_cost),
            pick.rarity[:1].upper(),
            percent(pick.probability, 0),
            f"{pick.strength:+.1f}",
            f"{pick.fit:+.1f}" if pool else "-",
            percent(pick.predicted_win_rate),
        ]
        for pick in picks
    ]
    if drafts := sum(pick.imagined_drafts for pick in picks):
        columns += [">±", ">Back"]
        for row, pick in zip(rows, picks, strict=True):
            row += [percent(pick.lead_margin or None), percent(pick.comes_back, 0)]
    has_real = any(pick.gih_games or pick.times_seen for pick in picks)
    if has_real:
        columns += ["|", ">GIH WR", ">Games", ">ALSA", ">Seen"]
        for row, pick in zip(rows, picks, strict=True):
            row += ["|", percent(pick.gih_win_rate), _sample(pick.gih_games)]
            row += [number(pick.average_last_seen, ".1f"), _sample(pick.times_seen)]
    print_table(columns, rows, mark_first=True)
    if pool:
        say(f"\n{_pool_summary(pool)}")
    say("\nEstimates: Pick, the chance that a person takes it; Alone, its strength as a")
    say("first pick; Fit, what your pool adds (both in log odds); Deck, the win rate of")
    say(f"the deck you would end in, from {', '.join(advisor.evaluator.sources)}. R is rarity.")
    if drafts:
        say(f"From {drafts:,} imagined drafts: ±, the 95% margin of a card's lead over the")
        say("likeliest pick; Back, the chance that it comes back around.")
    if has_real:
        say("Real figures, right of the bar: win rate with it in hand; average last seen at.")
    say(CREDIT)


def _sample(count: int) -> str:
    return f"{count / 1000:.0f}k" if count >= 10_000 else str(count or "-")


def _pool_summary(pool: Sequence["Card"]) -> str:
    from draftbot.cli.report import curve_text
    from draftbot.drafting.deck import curve_of

    spells = [card for card in pool if not card.is_land]
    colors = Counter(color for card in spells for color in card.colors or "C")

    creatures = sum(card.is_creature for card in pool)
    return (
        f"Pool   cards {len(pool)}, creatures {creatures}   "
        + "  ".join(f"{color} {count}" for color, count in colors.most_common())
        + f"\nCurve  {curve_text(curve_of(pool))}"
    )
