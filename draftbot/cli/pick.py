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
from draftbot.core.errors import DraftbotError, FormatError

if TYPE_CHECKING:
    from draftbot.advisor.advisor import Pick
    from draftbot.advisor.turns import TurnAdvice
    from draftbot.cards.card import Card

_CARDS_EXPLAINED = 3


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
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Give every card's reasons, and its log odds.")
    ] = False,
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
        _show(advice, table.label, verbose)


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


def _show(advice: "TurnAdvice", label: str, verbose: bool) -> None:
    from draftbot.advisor.turns import reason_for
    from draftbot.models.picks.inputs import PACKS

    advisor, pool, picks, later = advice.advisor, advice.pool, advice.picks, advice.later
    pack_number, pick_number = divmod(len(pool), advisor.catalog.pack_size)
    if pack_number >= PACKS and not label:
        complain(f"Warning: the pool has {len(pool)} cards, so a usual draft would be over.")
    label = label or f"pack {pack_number + 1} pick {pick_number // (1 + len(later)) + 1}"
    say(f"{advisor.set_code}, {label}. Model: {advisor.model_name}.")
    say(str(advisor.basis))
    say(f"\nTake {picks[0].card}: {reason_for(picks)}.")
    say("".join(f"Then {ranking[0].card}: {reason_for(ranking)}.\n" for ranking in later))
    for ranked in picks[1:] if verbose else picks[1:_CARDS_EXPLAINED]:
        say(f"{ranked.card}: {'; '.join(ranked.reasons)}.")
    say("")
    _show_table(picks, verbose)
    if pool:
        say(f"\n{_pool_summary(pool)}")
    sources = ", ".join(advisor.evaluator.sources)
    say("\nEstimates: Pick, the chance that a person takes it; Deck, the win rate of the")
    say(f"deck you would end in, from {sources}. R is rarity.")
    if verbose:
        say("In log odds: Alone, its score as a first pick; Fit, what your pool adds.")
    if drafts := sum(pick.imagined_drafts for pick in picks):
        say(f"From {drafts:,} imagined drafts: ±, the 95% margin of a card's lead over the")
        say("likeliest pick; Back, the chance that it comes back around.")
    if _has_real_figures(picks):
        say("Real figures, right of the bar: win rate with it in hand; the average pick at")
        say("which it is taken (ATA) and last seen (ALSA), where those are known.")
    say(CREDIT)


def _has_real_figures(picks: Sequence["Pick"]) -> bool:
    return any(pick.gih_win_rate or pick.average_pick or pick.average_last_seen for pick in picks)


def _show_table(picks: Sequence["Pick"], verbose: bool) -> None:
    columns = {
        "Card": [with_copies(pick.card, pick.copies) for pick in picks],
        "Cost": [cost_text(pick.mana_cost) for pick in picks],
        "R": [pick.rarity[:1].upper() for pick in picks],
        ">Pick": [percent(pick.probability, 0) for pick in picks],
    }
    if verbose:
        columns[">Alone"] = [f"{pick.strength:+.1f}" for pick in picks]
        columns[">Fit"] = [f"{pick.fit:+.1f}" for pick in picks]
    columns[">Deck"] = [percent(pick.predicted_win_rate) for pick in picks]
    if any(pick.imagined_drafts for pick in picks):
        columns[">±"] = [percent(pick.lead_margin or None) for pick in picks]
        columns[">Back"] = [percent(pick.comes_back, 0) for pick in picks]
    if _has_real_figures(picks):
        columns["|"] = ["|"] * len(picks)
        columns[">GIH WR"] = [percent(pick.gih_win_rate) for pick in picks]
        columns[">Games"] = [_sample(pick.gih_games) for pick in picks]
        if any(pick.average_pick for pick in picks):
            columns[">ATA"] = [number(pick.average_pick, ".1f") for pick in picks]
        if any(pick.average_last_seen for pick in picks):
            columns[">ALSA"] = [number(pick.average_last_seen, ".1f") for pick in picks]
    print_table(list(columns), zip(*columns.values(), strict=True), mark_first=True)


def _sample(count: int) -> str:
    return f"{count / 1000:.0f}k" if count >= 10_000 else str(count or "-")


def _pool_summary(pool: Sequence["Card"]) -> str:
    from draftbot.cli.report import curve_text
    from draftbot.decks.deck import curve_of

    spells = [card for card in pool if not card.is_land]
    colors = Counter(color for card in spells for color in card.colors or "C")

    creatures = sum(card.is_creature for card in pool)
    return (
        f"Pool   cards {len(pool)}, creatures {creatures}   "
        + "  ".join(f"{color} {count}" for color, count in colors.most_common())
        + f"\nCurve  {curve_text(curve_of(pool))}"
    )
