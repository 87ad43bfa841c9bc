"""A set's guide as the terminal shows it."""

from collections.abc import Iterable
from itertools import groupby

from draftbot.cli.output import (
    CREDIT,
    cost_text,
    heading,
    number,
    paragraph,
    percent,
    print_table,
    say,
)
from draftbot.study.guide.archetypes import Archetype, Mover
from draftbot.study.guide.card_lists import COLOR_GROUPS, color_group
from draftbot.study.guide.set_guide import CardFacts, Guide


def show_guide(guide: Guide, is_filtered: bool) -> None:
    heading(guide.set, is_first=True)
    paragraph(" ".join(guide.basis))
    for notice in guide.notices:
        paragraph(notice, "! ")
    if is_filtered:
        _tier_table(guide)
    else:
        _archetypes(guide)
        _misjudged(guide)
        _tiers(guide)
    _tricks(guide)
    if guide.tiers and not is_filtered:
        say("\n--colors, --rarity and --type show the figures, and --card looks one up.")
    say(CREDIT)


def _span(interval: Iterable[float]) -> str:
    return " to ".join(map(percent, interval))


def _archetypes(guide: Guide) -> None:
    if not guide.archetypes:
        return
    heading("Colour pairs, best first")
    print_table(
        ["Pair", ">Wins", "95% interval", ">Played", "Speed", ">Cost", "From"],
        (
            [pair.colors, percent(pair.win_rate), _span(pair.interval), percent(pair.share, 0),
             pair.speed, f"{pair.mana_value:.1f}", pair.source]
            for pair in guide.archetypes
        ),
    )  # fmt: skip
    for pair in guide.archetypes:
        _archetype(pair, guide)


def _archetype(pair: Archetype, guide: Guide) -> None:
    def moved(movers: Iterable[Mover]) -> list[str]:
        return [f"{row.card} {row.win_rate:.0%} ({row.overall:.0%} overall)" for row in movers]

    heading(f"{COLOR_GROUPS[pair.colors[0]]}-{COLOR_GROUPS[pair.colors[1]].lower()}")
    by_rarity = groupby(pair.key_cards, lambda name: guide.cards[name].rarity or "card")
    lists = {f"{rarity.title()}s": list(names) for rarity, names in by_rarity} | {
        "Better": moved(pair.better_here),
        "Worse": moved(pair.worse_here),
        "Deck": [f"{copies} {name}" for name, copies in pair.deck.items()],
    }
    for title, items in lists.items():
        if items:
            paragraph("; ".join(items), f"{title:10}")


def _misjudged(guide: Guide) -> None:
    for title, rows in (("too early", guide.too_early), ("too late", guide.too_late)):
        if rows:
            heading(f"People take these {title}")
            print_table(
                ["Card", "Cost", ">Wins", ">Rank by picks", ">By wins"],
                (
                    [row.card, cost_text(guide.cards[row.card].mana_cost), percent(row.win_rate),
                     str(row.pick_rank), str(row.win_rank)]
                    for row in rows
                ),
            )  # fmt: skip


def _tiers(guide: Guide) -> None:
    if guide.tiers:
        heading("Tier list")
    for grade, tiers in groupby(guide.tiers, lambda tier: tier.grade):
        names = (t.card if t.source == guide.source else f"{t.card} ({t.source})" for t in tiers)
        paragraph("; ".join(names), f"{grade:4}")


def _tier_table(guide: Guide) -> None:
    heading("Tier list")
    if not guide.tiers:
        say("No card fits.")
        return
    print_table(
        ["", "Card", "Cost", "R", ">Wins", ">Games", ">Taken", "From"],
        (
            [tier.grade, tier.card, cost_text(guide.cards[tier.card].mana_cost), tier.rarity[:1].upper(),
             percent(tier.win_rate), f"{tier.games:,}" if tier.games else "-",
             number(tier.average_pick, ".1f"), tier.source]
            for tier in guide.tiers
        ),
    )  # fmt: skip


def _tricks(guide: Guide) -> None:
    if guide.tricks:
        heading("Instants and flash cards to play around")
        print_table(
            ["Colour", "Cost", "Card", "R", "Kind"],
            (
                [COLOR_GROUPS[color_group(trick.colors)], cost_text(trick.mana_cost), trick.card,
                 trick.rarity[:1].upper(), trick.kind]
                for trick in guide.tricks
            ),
        )  # fmt: skip


def show_card(card: CardFacts, guide: Guide) -> None:
    heading(f"{card.card}  {cost_text(card.mana_cost)}", is_first=True)
    say(", ".join(filter(None, [card.type_line, card.stats, card.rarity])))
    for line in card.text.splitlines():
        paragraph(line, "  ")
    if not guide.has_text:
        say(f"  For its rules text: draftbot fetch {guide.set} --no-picks --no-simulate")
    if card.grade is None:
        say("It has no results and no forecast.\n")
        return
    basis = f"in {card.games:,} games" if card.source == "results" else "by the forecast"
    rate = f"{percent(card.win_rate)} when in hand ({_span(card.interval or ())})"
    say(f"Grade {card.grade}: wins {rate} {basis}.")
    lines = {
        "By pair": ", ".join(f"{pair} {rate:.0%}" for pair, rate in card.by_colors.items()),
        "Key in": ", ".join(card.key_in),
        "Taken": ", ".join(
            filter(
                None,
                [f"at pick {card.average_pick:.1f}" if card.average_pick else "", card.taken],
            )
        ),
    }
    for title, text in lines.items():
        if text:
            paragraph(text, f"{title:8}")
    say()
