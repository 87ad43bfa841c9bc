from dataclasses import replace

import pytest

from draftbot.cards.card import Card, Face
from draftbot.cards.features import with_features
from draftbot.cards.mana import COLORS
from draftbot.cards.mana_sources import supplied_colors

FETCH = "{T}, Sacrifice this land: Search your library for %s card, then shuffle."


def land(text, type_line="Land", identity=""):
    face = Face("Odd Meadow", type_line=type_line, text=text)
    return with_features([Card(face.name, (face,), color_identity=identity)])[0]


def supplied(card):
    return tuple(
        "".join(color for color, share in zip(COLORS, shares, strict=True) if share > 0.5)
        for shares in supplied_colors(card)
    )


@pytest.mark.parametrize(
    ("card", "makes", "fetches"),
    [
        (land("{T}: Add {U} or {R}."), "UR", ""),
        (land("", "Land — Swamp Forest"), "BG", ""),
        (land("{T}: Add {C}.\n{G}, {T}: Scry 1.", identity="G"), "", ""),
        (land("{T}: Add one mana of any color."), "WUBRG", ""),
        (land("{T}: Add one mana of any color. Spend this mana only on Gnomes."), "", ""),
        (land(FETCH % "a basic land"), "", "WUBRG"),
        (land(FETCH % "a basic Plains or Swamp"), "", "WB"),
        (land(FETCH % "a Gnome"), "", ""),
        (land("Islandcycling {1}"), "", "U"),
    ],
)
def test_a_land_supplies_only_what_it_makes_or_fetches(card, makes, fetches):
    assert supplied(card) == (makes, fetches)


def test_an_older_table_falls_back_on_colour_identity():
    assert supplied(replace(land("", identity="WG"), features={"known": 1.0})) == ("WG", "")
