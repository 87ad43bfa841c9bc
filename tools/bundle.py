"""Rebuild `draftbot/bundled` from the real data: `python -m tools.bundle [PART]...`."""

import argparse
import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from draftbot.files.storage import BUNDLED
from draftbot.games.magic.compiler.cards import compile_card
from draftbot.games.magic.effect_tables import effects_path, write_effects
from draftbot.models.decks import model as deck_model
from draftbot.models.picks import saved
from draftbot.models.picks.model import GENERALIST, PickModel, SetScorer
from draftbot.models.picks.settings import Settings
from tools import other_games, self_play
from tools.bundled_sets import (
    NEWEST_FIRST,
    build_boosters,
    build_cards,
    build_statistics,
    catalog_with_text,
)
from tools.fit_evaluator import fit_evaluator
from tools.forecasts import build_forecasts
from tools.real_data import (
    development_and_test_drafts,
    people_decks,
)


def build_effects() -> None:
    for code in NEWEST_FIRST:
        table = {card.name: compile_card(card) for card in catalog_with_text(code)}
        write_effects(effects_path(BUNDLED, code), code, table)


def build_models() -> None:
    from draftbot.models.picks.training.run import train

    sos, dsk = (development_and_test_drafts(code)[0] for code in ("SOS", "DSK"))
    for folder, sets, settings in (
        (GENERALIST, [sos, dsk], Settings(from_scratch=True, epochs=6, unseen_share=0.3)),
        (GENERALIST.with_name("DSK"), [dsk], Settings(base=GENERALIST, unseen_share=0.02)),
        (
            GENERALIST.with_name("SOS"),
            [sos],
            Settings(base=GENERALIST, epochs=10, unseen_share=0.02),
        ),
    ):
        train(sets, folder, replace(settings, compare=False))
        shutil.rmtree(folder / "cards")
        (folder / saved.PLOT).unlink()


def build_deck_model() -> None:
    from draftbot.models.decks.training import train_deck_model

    drafts = development_and_test_drafts("SOS")[0]
    catalog, pools, played = drafts.catalog, [], []
    index = {card.name: at for at, card in enumerate(catalog)}
    for pool, deck in people_decks(catalog, drafts):
        names = [card.name for card in pool if not card.is_basic_land]
        pools.append(np.array([index[name] for name in names]))
        played.append(
            np.array([names[:at].count(n) < deck[n] for at, n in enumerate(names)], np.float32)
        )
    strengths = SetScorer(PickModel.for_set("SOS"), catalog).first_pick_logits
    train_deck_model(catalog, strengths, pools, played, deck_model.FOLDER)


PARTS: dict[str, Callable[[], None]] = {
    "cards": build_cards,
    "statistics": build_statistics,
    "effects": build_effects,
    "boosters": build_boosters,
    "models": build_models,
    "decks": build_deck_model,
    "values": self_play.build_values,
    "forecasts": build_forecasts,
    "informed": self_play.build_informed,
    "evaluator": fit_evaluator,
    "pilot": self_play.build_pilot,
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
