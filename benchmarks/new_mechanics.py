"""How much of each past set compiles when only reminder text defines its own keywords."""

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot.cards.card import Card
from draftbot.core.files.storage import BUNDLED
from draftbot.games.magic.effect_tables import EffectTable, effects_path, read_effects
from draftbot.games.magic.parser.text import without_reminders
from tools.bundled_sets import NEWEST_FIRST, catalog_with_text
from tools.first_day import NEW_MECHANICS, first_day_effects, spelling

UNREAD_SETS = ("LTR", "SNC")
"""No reminder of theirs guided the grammar. Keep it so."""
_ENOUGH = 0.5
"""A mechanic compiles if this share stays exact, of its cards that are exact with its own rule."""


def exact(cards: list[Card], table: EffectTable) -> int:
    return sum(not table[card.name].ignored for card in cards)


def spells_it(card: Card, code: str, mechanic: str) -> bool:
    words = [without_reminders(card.text), *(face.type_line for face in card.faces)]
    return bool(spelling(code, mechanic).search(" ".join(words)))


def main() -> None:
    shares, passed = {}, {}
    for code in NEWEST_FIRST:
        cards = [card for card in catalog_with_text(code) if not card.is_basic_land]
        hidden, known = first_day_effects(code), read_effects(effects_path(BUNDLED, code))
        shares[code] = exact(cards, hidden) / len(cards), exact(cards, known) / len(cards)
        for mechanic in NEW_MECHANICS.get(code, ()):
            own = [card for card in cards if spells_it(card, code, mechanic)]
            passed[code, mechanic] = exact(own, hidden) >= max(_ENOUGH * exact(own, known), 1)
        failed = [name for (of, name), does in passed.items() if of == code and not does]
        lacks = f"; fails: {', '.join(failed)}" if failed else ""
        report(code, "{:.1%} exact, against {:.1%}".format(*shares[code]) + lacks)
    for title, codes in (("All sets", NEWEST_FIRST), ("Unread sets", UNREAD_SETS)):
        results = [does for (code, _), does in passed.items() if code in codes]
        share = "{:.1%} exact, against {:.1%}".format(
            *np.mean([shares[code] for code in codes], axis=0)
        )
        report(title, f"{sum(results)} of {len(results)} mechanics compile; {share}")


if __name__ == "__main__":
    with fresh_home():
        main()
