"""A set's guide as the terminal shows it."""

from itertools import groupby

from draftbot.cli.output import cost_text, credit_for, heading, number, paragraph, print_table, say
from draftbot.core.words import named, percent, rarity_mark, rarity_name, span
from draftbot.study.guide.archetypes import ArchetypeGuide
from draftbot.study.guide.card_lists import COLOR_GROUPS, color_group
from draftbot.study.guide.set_guide import CardFacts, Guide


def show_guide(guide: Guide, is_filtered: bool) -> None:
    heading(guide.set, is_first=True)
    paragraph(" ".join(guide.basis))
    for notice in guide.notices:
        paragraph(notice, "! ")
    if not is_filtered:
        _archetypes(guide)
        _misjudged(guide)
    if guide.tiers:
        heading(guide.labels["tiers"])
        (_tier_table if is_filtered else _tiers)(guide)
        if guide.footnote:
            say(guide.footnote)
    elif is_filtered:
        say("No card fits.")
    _tricks(guide)
    if guide.tiers and not is_filtered:
        say("\n--colors, --rarity and --type show the figures, and --card looks one up.")
    say(credit_for(guide.set))


def _archetypes(guide: Guide) -> None:
    for title, rows in guide.archetype_groups.items():
        heading(title)
        columns: dict[str, list[str]] = {
            "Rank": [row.rank or "-" for row in rows],
            "Archetype": [row.label for row in rows],
            ">Wins": [percent(row.win_rate) for row in rows],
            "95% interval": [span(row.interval) for row in rows],
            ">Played": [percent(row.share, 0) for row in rows],
            "Speed": [row.speed for row in rows],
            "From": [row.source for row in rows],
        }
        columns = {title: cells for title, cells in columns.items() if set(cells) != {"-"}}
        print_table(list(columns), zip(*columns.values(), strict=True))
    for archetype in guide.archetypes:
        _archetype(archetype, guide)


def _archetype(archetype: ArchetypeGuide, guide: Guide) -> None:
    heading(archetype.label)
    paragraph(archetype.plan)
    moved = {
        title: [f"{row.card} ({row.note})" for row in rows]
        for title, rows in archetype.movers.items()
    }
    deck = {"Deck": [named(archetype.deck)] if archetype.deck else []}
    for title, items in (guide.key_cards(archetype) | moved | deck).items():
        if items:
            paragraph("; ".join(items), f"{title:13} ")


def _misjudged(guide: Guide) -> None:
    for title, rows in guide.misjudged.items():
        heading(title)
        print_table(
            ["Card", "Cost", ">Wins", ">Rank by picks", ">By wins"],
            (
                [row.card, cost_text(guide.cards[row.card].mana_cost), percent(row.win_rate),
                 str(row.pick_rank), str(row.win_rank)]
                for row in rows
            ),
        )  # fmt: skip


def _tiers(guide: Guide) -> None:
    for grade, tiers in groupby(guide.tiers, lambda tier: tier.grade):
        names = (t.card + t.mark + f" ({t.source})" * (t.source != guide.source) for t in tiers)
        paragraph("; ".join(names), f"{grade:4}")


def _tier_table(guide: Guide) -> None:
    print_table(
        ["", "Card", "Cost", "R", ">Wins", ">Games", ">Taken", "From"],
        (
            [tier.grade, tier.card + tier.mark, cost_text(guide.cards[tier.card].mana_cost),
             rarity_mark(tier.rarity), percent(tier.win_rate), f"{tier.games:,}" if tier.games else "-",
             number(tier.average_pick, ".1f"), tier.source]
            for tier in guide.tiers
        ),
    )  # fmt: skip


def _tricks(guide: Guide) -> None:
    if guide.tricks:
        heading(guide.labels["tricks"])
        print_table(
            ["Colour", "Cost", "Card", "R", "Kind"],
            (
                [COLOR_GROUPS[color_group(trick.colors)], cost_text(trick.mana_cost), trick.card,
                 rarity_mark(trick.rarity), trick.kind]
                for trick in guide.tricks
            ),
        )  # fmt: skip


def show_card(card: CardFacts, guide: Guide) -> None:
    heading(f"{card.card}  {cost_text(card.mana_cost)}", is_first=True)
    say(", ".join(filter(None, [card.type_line, card.stats, rarity_name(card.rarity)])))
    for line in card.text.splitlines():
        paragraph(line, "  ")
    if not guide.has_text:
        say(f"  For its rules text: draftbot fetch {guide.set} --no-picks --no-simulate")
    paragraph(f"Grade {card.grade}. {card.summary}" if card.grade else card.summary)
    if card.key_in:
        say(f"A key card in {', '.join(card.key_in)}.")
    if card.taken:
        say(f"People take it {card.taken}.")
    say()
