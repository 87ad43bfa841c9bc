"""`draftbot pick`."""

from collections import Counter
from collections.abc import Sequence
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
)
from draftbot.errors import DraftbotError, FormatError

if TYPE_CHECKING:
    from draftbot.advisor.advisor import Advisor, Pick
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
    from draftbot.advisor.turns import later_picks
    from draftbot.cards.lists import Entry, entries_of, resolve
    from draftbot.datasets.arguments import read_entries, read_pack, read_table

    advisors = Advisors(model, cards or ())

    def advise(
        chosen_set: str | None, count: object, *lists: list[Entry]
    ) -> tuple["Advisor", list["Pick"], list["Card"], list[list["Pick"]]]:
        if not any(entry.copies for entry in lists[0]):
            raise DraftbotError("the pack is empty. Name at least one card.")
        advisor = advisors.for_entries(
            [entry for entries in lists for entry in entries], chosen_set
        )
        offered, taken, *seen = (resolve(entries, advisor.catalog) for entries in lists)
        picks = advisor.rank(offered, taken, seen)
        if think:
            from draftbot.advisor import thinking

            turn = 2 if count == 2 else 1
            picks = thinking.think(
                advisor.playable, picks, (offered, taken, seen), think, seed, turn
            )
        return advisor, picks, taken, later_picks(advisor, picks[0], offered, taken, seen, count)

    def answer(request: dict[str, Any]) -> dict[str, object]:
        seen, chosen_set = request.get("seen") or [], request.get("set") or code
        if not isinstance(seen, list) or not all(
            isinstance(earlier, list | dict) for earlier in seen
        ):
            raise FormatError("seen: give a list of packs, each a list of cards.")
        lists = [
            entries_of(request.get("pack"), "pack"),
            entries_of(request.get("pool") or [], "pool"),
        ]
        lists += [entries_of(earlier, "seen") for earlier in seen]
        return _record(
            *advise(chosen_set and str(chosen_set), request.get("take", take or 1), *lists)
        )

    if batch is not None:
        from draftbot.cli.batch import answer_batch

        if names or pack or pool:
            raise DraftbotError("with --batch, each line gives its own pack and pool.")
        answer_batch(batch, answer)
        return
    if pool == "-" and "-" in (pack, *(names or ())):
        raise DraftbotError("only one of the pack and --pool can read standard input.")
    typed = read_pack(names or (), advisors.knows)
    table = read_table(pack, "--pack") if pack else typed
    history = [read_entries(pool, "--pool")] if pool and pool != pack else [table.pool, *table.seen]
    advice = advise(
        code, take or table.picks_a_turn, typed.pack * bool(pack) + table.pack, *history
    )
    if as_json:
        print_json(_record(*advice))
    else:
        _show(*advice, label=table.label)


def _record(
    advisor: "Advisor", picks: Sequence["Pick"], pool: Sequence["Card"], later: list[list["Pick"]]
) -> dict[str, object]:
    return {
        "set": advisor.set_code,
        "model": advisor.model_name,
        "trained_on_set": advisor.trained_on_set,
        "hints": advisor.hints,
        "picks": [vars(pick) for pick in picks],
        "evidence": advisor.evaluator.sources,
        "imagined_drafts": sum(pick.imagined_drafts for pick in picks),
        "take": [ranked[0].card for ranked in (picks, *later)],
        "later_picks": [[vars(pick) for pick in ranked] for ranked in later],
    }


def _show(
    advisor: "Advisor",
    picks: Sequence["Pick"],
    pool: Sequence["Card"],
    later: list[list["Pick"]],
    label: str,
) -> None:
    from draftbot.advisor.turns import reason_for
    from draftbot.models.picks.inputs import PACKS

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
            pick.card + f" x{pick.copies}" * (pick.copies > 1),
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
