"""An invented set, and drafters with known tastes who draft it."""

import csv
import io
import json

import numpy as np

from draftbot.cards.mana import BASIC_LANDS, COLORS

SET = "ZZZ"
PACK_SIZE = 6
_ADJECTIVES = dict(zip(COLORS, ("Gleaming", "Misty", "Murky", "Blazing", "Mossy"), strict=True))
_KINDS = (
    ("Pup", 1, "Creature — Dog", "", "common"),
    ("Scout", 2, "Creature — Gnome", "", "common"),
    ("Charm", 2, "Instant", "Target creature gets +1/+2 until end of turn.", "common"),
    ("Heron", 3, "Creature — Bird", "Flying", "common"),
    ("Verdict", 3, "Sorcery", "Destroy target creature with power 1 or greater.", "uncommon"),
    ("Colossus", 5, "Creature — Giant", "When this creature enters, draw three cards.", "rare"),
)


def scryfall_card(name, cost="{1}", type_line="Creature — Gnome", text="", **extra):
    card = {"object": "card", "name": name, "set": SET.lower(), "layout": "normal"}
    card |= {"mana_cost": cost, "type_line": type_line, "oracle_text": text, "rarity": "common"}
    card["color_identity"] = [color for color in COLORS if color in cost + text.partition("{")[2]]
    if "Creature" in type_line:
        card |= {"power": "2", "toughness": "2"}
    return card | extra


def two_faced(front, back, layout, **extra):
    card = {"object": "card", "name": f"{front['name']} // {back['name']}", "set": SET.lower()}
    return card | {"layout": layout, "rarity": "uncommon", "card_faces": [front, back]} | extra


def set_cards():
    cards = [
        scryfall_card(
            f"{adjective} {noun}",
            f"{{{value - 1}}}" * (value > 1) + f"{{{color}}}",
            type_line,
            text,
            rarity=rarity,
            **({"power": str(value), "toughness": str(value)} if "Creature" in type_line else {}),
        )
        for color, adjective in _ADJECTIVES.items()
        for noun, value, type_line, text, rarity in _KINDS
    ]
    cards += [
        scryfall_card("Zörba, the Tinker's Aunt", "{2}{U}", "Legendary Creature — Gnome"),
        two_faced(
            scryfall_card("Ebb", "{U}", "Instant"),
            scryfall_card("Flood", "{3}{R}", "Sorcery"),
            "split",
        ),
        two_faced(
            scryfall_card("Quiet Miller", "{1}{G}"), scryfall_card("Loud Beast", ""), "transform"
        ),
        scryfall_card(BASIC_LANDS["G"], "", "Basic Land — Forest", color_identity=["G"]),
    ]
    return [card | {"arena_id": 900_000 + at} for at, card in enumerate(cards)]


NAMES = [card["name"].removesuffix(" // Loud Beast") for card in set_cards()]


def write_cards(path):
    path.write_text(json.dumps(set_cards()))
    return path


def draft_rows(drafts, seed=0, **columns):
    """Drafters like the later kinds of card best, and come to prefer the colours they hold."""
    random = np.random.default_rng(seed)
    regular = len(COLORS) * len(_KINDS)
    quality = np.array([at % len(_KINDS) if at < regular else 0 for at in range(len(NAMES))])
    color = np.array([at // len(_KINDS) if at < regular else 5 for at in range(len(NAMES))])
    for draft in range(drafts):
        pool = []
        for made in range(3 * PACK_SIZE):
            pack = random.integers(len(NAMES), size=PACK_SIZE - made % PACK_SIZE)
            held = np.bincount(color[pool], minlength=6) / (len(pool) + 1)
            liking = quality[pack] + 8 * held[color[pack]] + 0.3 * random.gumbel(size=len(pack))
            taken = pack[liking.argmax()]
            row = {"expansion": SET, "event_type": "PremierDraft", "draft_id": f"d{seed}-{draft}"}
            row |= {"draft_time": f"2026-03-{1 + draft % 28:02} 12:00:00", "rank": "gold"}
            row |= {"event_match_wins": 3, "event_match_losses": 3}
            row |= {"pack_number": made // PACK_SIZE, "pick_number": made % PACK_SIZE}
            row |= {"pick": NAMES[taken], "pick_maindeck_rate": float(quality[taken] > 1)}
            for prefix, cards in (("pack_card_", pack), ("pool_", pool)):
                counts = np.bincount(cards, minlength=len(NAMES))
                row |= {
                    prefix + name: int(count) for name, count in zip(NAMES, counts, strict=True)
                }
            row |= {"user_n_games_bucket": 100, "user_game_win_rate_bucket": (0.5, 0.62)[draft % 2]}
            yield row | columns
            pool.append(taken)


def game_row(number, won, opening_hand=(), drawn=()):
    row = {"expansion": SET, "event_type": "PremierDraft", "draft_id": "g", "game_number": number}
    row |= {"on_play": True, "num_turns": 8, "won": won}
    for name in NAMES[:3]:
        row |= {
            f"opening_hand_{name}": opening_hand.count(name),
            f"drawn_{name}": drawn.count(name),
        }
        row |= {f"tutored_{name}": 0, f"deck_{name}": 11, f"sideboard_{name}": 0}
    return row


def as_csv(rows, **options):
    rows = list(rows)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **{"lineterminator": "\n"} | options)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write_csv(path, rows):
    path.write_bytes(as_csv(rows).encode())
    return path


def card_table(delimiter=","):
    """As 17Lands' website exports it."""
    row = {
        "Color": "WBG", "Rarity": "C", "# Seen": 4000, "ALSA": 4.44, "# Picked": 900, "ATA": 7.04,
        "# GP": 3000, "% GP": "70.0%", "GP WR": "54.9%", "# OH": 500, "OH WR": "56.5%", "# GD": 700,
        "GD WR": "57.1%", "# GIH": 1200, "GIH WR": "58.2%", "# GNS": 1800, "GNS WR": "52.6%",
        "IIH": "5.6pp",
    }  # fmt: skip
    return as_csv([{"Name": name} | row for name in NAMES], delimiter=delimiter)
