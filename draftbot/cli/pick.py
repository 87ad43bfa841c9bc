"""`draftbot pick`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import (
    CREDIT,
    as_text,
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
    from draftbot.advisor.advice import Advice, Pack
    from draftbot.advisor.ranking import Pick
    from draftbot.advisor.resolver import Resolver
    from draftbot.cards.card import Card
    from draftbot.models.context import SetContext

_CARDS_EXPLAINED = 3


@options.with_groups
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
    batch: Annotated[
        str | None, Option(metavar="FILE", help="JSON lines with pack, pool and maybe seen; or -.")
    ] = None,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Give every card's reasons, and its log odds.")
    ] = False,
    *,
    sources: options.Sources,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Rank the cards of a pack.

    Example: draftbot pick "Stock Up" "Tome Blast" "Eager Glyphmage" --pool pool.txt
    """
    from draftbot.advisor.advice import advise
    from draftbot.advisor.reading import read_pack
    from draftbot.datasets.arguments import read_argument, read_words
    from draftbot.drafting.limit import Limit

    resolver, limit = sources.resolver(pack or pool), Limit(think, seed=seed)
    if batch is not None:
        from draftbot.cli.batch import answer_batch

        if names or pack or pool:
            raise DraftbotError("with --batch, each line gives its own pack and pool.")
        answer_batch(batch, lambda line: advise(*_read_line(resolver, line, take), limit))
        return
    if pool == "-" and "-" in (pack, *(names or ())):
        raise DraftbotError("only one of the pack and --pool can read standard input.")
    typed = read_words(names or (), resolver.knows)
    if pack and not isinstance(typed, list):
        raise DraftbotError("give a log either as the argument or with --pack, not both.")
    offered, also = (read_argument(pack, "pack"), typed) if pack else (typed, [])
    held = read_argument(pool, "pool") if pool and pool != pack else None
    assert isinstance(also, list)
    context, read = read_pack(resolver, offered, held, take=take, also=also)
    advice = advise(context, read, limit)
    if as_json:
        print_json(advice)
    else:
        _show(read, advice, verbose)


def _read_line(
    resolver: "Resolver", line: dict[str, Any], take: int | None
) -> tuple["SetContext", "Pack"]:
    from draftbot.advisor.reading import read_pack
    from draftbot.cards.lists import entries_of
    from draftbot.cli.batch import set_in

    if not isinstance(seen := line.get("seen") or [], list) or not all(
        isinstance(pack, list | dict) for pack in seen
    ):
        raise FormatError("seen: give a list of packs, each a list of cards.")
    given = entries_of(line.get("pack"), "pack"), entries_of(line.get("pool") or [], "pool")
    earlier = [entries_of(pack, "seen") for pack in seen]
    return read_pack(resolver, *given, earlier, set_in(line), line.get("take", take))


def _show(pack: "Pack", advice: "Advice", verbose: bool) -> None:
    pool, picks = pack.situation.pool, advice.picks
    place = f"pack {pack.pack_number + 1} pick {pack.pick_number + 1}"
    say(f"{advice.set}, {place}. Model: {advice.model}.")
    say(f"{advice.rests_on} {as_text(advice.how_to_improve)}".strip() + "\n")
    for at, (card, reason) in enumerate(zip(advice.take, advice.reasons, strict=True)):
        say(f"{'Then' if at else 'Take'} {card}: {reason}.")
    say("")
    for ranked in picks[1:] if verbose else picks[1:_CARDS_EXPLAINED]:
        say(f"{ranked.card}: {'; '.join(ranked.reasons)}.")
    say("")
    _show_table(picks, verbose)
    if pool:
        say(f"\n{_pool_summary(pool)}")
    sources = ", ".join(advice.evidence)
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
