"""Rebuild `draftbot/bundled` from the real data: `python -m tools.bundle [PART]... [--set SET]...`."""

import argparse
import logging
import os
import tempfile
from collections.abc import Callable, Sequence

from draftbot.core.files.storage import BUNDLED
from draftbot.games.magic.effect_tables import effects_path, read_effects, write_effects
from draftbot.games.magic.parser.cards import compile_cards
from draftbot.games.magic.parser.excerpts import with_excerpts
from draftbot.games.magic.synergy.cards import roles_of
from draftbot.models.card_roles import roles_path, write_roles
from tools import other_games, pick_models, self_play
from tools.bundled_sets import (
    NEWEST_FIRST,
    build_boosters,
    build_cards,
    build_statistics,
    catalog_with_text,
)
from tools.disputes import build_disputes
from tools.fit_evaluator import build_fits, fit_evaluator
from tools.forecasts import add_forecasts, build_forecasts
from tools.people_model import build_people_model


def build_effects(codes: Sequence[str] = NEWEST_FIRST) -> None:
    for code in codes:
        cards = list(catalog_with_text(code))
        compiled = compile_cards(cards)
        texts = {card.name: "\n".join(face.text for face in card.faces) for card in cards}
        table = {name: with_excerpts(card, texts[name]) for name, card in compiled.items()}
        write_effects(effects_path(BUNDLED, code), code, table)


def build_roles(codes: Sequence[str] = NEWEST_FIRST) -> None:
    for code in codes:
        table = read_effects(effects_path(BUNDLED, code))
        write_roles(roles_path(BUNDLED, code), {name: roles_of(c) for name, c in table.items()})


PARTS: dict[str, Callable[[], None]] = {
    "cards": build_cards,
    "statistics": build_statistics,
    "effects": build_effects,
    "roles": build_roles,
    "disputes": build_disputes,
    "boosters": build_boosters,
    "pilot": self_play.build_pilot,
    "forecasts": build_forecasts,
    "prior": pick_models.build_prior,
    "models": pick_models.build_models,
    "decks": pick_models.build_deck_model,
    "people": build_people_model,
    "evaluator": fit_evaluator,
    "fits": build_fits,
    "rftg": self_play.build_galaxy,
    "locm": other_games.build_locm,
    "locm-drafters": other_games.build_locm_drafters,
    "snap": other_games.build_snap,
    "titans": other_games.build_titans,
}
PARTS_OF_A_SET: dict[str, Callable[[Sequence[str]], None]] = {
    "cards": build_cards,
    "statistics": build_statistics,
    "effects": build_effects,
    "roles": build_roles,
    "boosters": build_boosters,
    "forecasts": add_forecasts,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument(
        "--set",
        action="append",
        type=str.upper,
        default=[],
        help=f"build only this set's {', '.join(PARTS_OF_A_SET)}, and fit no model",
    )
    options = parser.parse_args()
    codes, known = options.set, PARTS_OF_A_SET if options.set else PARTS
    if unknown := [part for part in options.parts if part not in known]:
        parser.error(f"no part {', '.join(unknown)}{' in a set' if codes else ''}")
    if unlisted := [code for code in codes if code not in NEWEST_FIRST]:
        parser.error(f"add {', '.join(unlisted)} to PACK_SIZES in tools/bundled_sets.py first")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("draftbot").setLevel(logging.INFO)
    # The maintainer's own fetched cards and installed models must not find their way in.
    with tempfile.TemporaryDirectory() as home:
        os.environ["DRAFTBOT_HOME"] = home
        for part in options.parts or known:
            if codes:
                PARTS_OF_A_SET[part](codes)
            else:
                PARTS[part]()


if __name__ == "__main__":
    main()
