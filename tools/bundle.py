"""Rebuild `draftbot/bundled` from the real data: `python -m tools.bundle [PART]...`."""

import argparse
import logging
import os
import tempfile
from collections.abc import Callable

from draftbot.core.files.storage import BUNDLED
from draftbot.games.magic.effect_tables import effects_path, write_effects
from draftbot.games.magic.parser.cards import compile_cards
from draftbot.games.magic.parser.excerpts import with_excerpts
from tools import other_games, pick_models, self_play
from tools.bundled_sets import (
    NEWEST_FIRST,
    build_boosters,
    build_cards,
    build_statistics,
    catalog_with_text,
)
from tools.fit_evaluator import fit_evaluator
from tools.forecasts import build_forecasts


def build_effects() -> None:
    for code in NEWEST_FIRST:
        cards = list(catalog_with_text(code))
        compiled = compile_cards(cards)
        texts = {card.name: "\n".join(face.text for face in card.faces) for card in cards}
        table = {name: with_excerpts(card, texts[name]) for name, card in compiled.items()}
        write_effects(effects_path(BUNDLED, code), code, table)


PARTS: dict[str, Callable[[], None]] = {
    "cards": build_cards,
    "statistics": build_statistics,
    "effects": build_effects,
    "boosters": build_boosters,
    "pilot": self_play.build_pilot,
    "forecasts": build_forecasts,
    "prior": pick_models.build_prior,
    "models": pick_models.build_models,
    "decks": pick_models.build_deck_model,
    "evaluator": fit_evaluator,
    "rftg": self_play.build_galaxy,
    "locm": other_games.build_locm,
    "locm-drafters": other_games.build_locm_drafters,
    "snap": other_games.build_snap,
    "titans": other_games.build_titans,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part {', '.join(unknown)}")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("draftbot").setLevel(logging.INFO)
    # The maintainer's own fetched cards and installed models must not find their way in.
    with tempfile.TemporaryDirectory() as home:
        os.environ["DRAFTBOT_HOME"] = home
        for part in parts:
            PARTS[part]()


if __name__ == "__main__":
    main()
