"""Games of the invented set, in which some cards are known to matter and one only seems to."""

from functools import cache

import numpy as np
import polars as pl

from draftbot.cards.mana import BASIC_LANDS, COLOR_PAIRS, COLORS
from tests.invented import NAMES, SET
from tools.game_dumps import write_dump

CARDS = [*NAMES[:30], *BASIC_LANDS.values()]
WINNER, FAVOURED, PARTNERS = "Mossy Scout", "Misty Heron", ("Murky Pup", "Murky Charm")
SHUNNED = "Quiet Miller"
GAMES_A_DRAFT = 5


@cache
def played(drafts, seed=0, winner=0.6, together=1.6, a_land=0.0, skill=0.4, beside_blue=0.0):
    """Each effect is in log odds: of a copy that is seen, of seeing both, of a land in the deck."""
    random, at = np.random.default_rng(seed), CARDS.index
    skills, pairs = random.normal(0, skill, drafts), random.choice(COLOR_PAIRS, drafts)
    colors = np.array([[color in pair for color in COLORS] for pair in pairs])
    liking = colors.repeat(6, axis=1) * random.gamma(1.5, size=(drafts, 30))
    liking[:, at(FAVOURED)] *= skills > 0
    lands = random.integers(16, 19, drafts)
    spells = random.multinomial(40 - lands, liking / liking.sum(axis=1, keepdims=True))
    lands += (spells - spells.clip(0, 6)).sum(axis=1)
    is_first = colors.cumsum(axis=1) == 1
    basics = colors * np.where(is_first, lands[:, None] // 2, (lands[:, None] + 1) // 2)
    decks = np.hstack([spells.clip(0, 6), basics]).repeat(GAMES_A_DRAFT, axis=0)
    draft, count = np.arange(drafts).repeat(GAMES_A_DRAFT), len(decks)

    shuffled = random.permuted(
        np.tile(np.arange(35), count).repeat(decks.ravel()).reshape(-1, 40), axis=1
    )
    opening, drawn = (
        (shuffled[:, part, None] == np.arange(35)).sum(axis=1) for part in (slice(7), slice(7, 16))
    )
    seen, on_play = opening + drawn, random.random(count) < 0.5
    logits = skills[draft] + 0.2 * on_play + a_land * (lands[draft] - 17) - 0.2
    logits += winner * seen[:, at(WINNER)] + together * seen[:, [*map(at, PARTNERS)]].all(axis=1)
    logits += beside_blue * seen[:, at(WINNER)] * (pairs[draft] == "UG")
    fields = {
        "expansion": SET,
        "draft_id": [f"{seed}-{number}" for number in draft],
        "match_number": np.arange(count) % GAMES_A_DRAFT,
        "main_colors": pairs[draft],
        "rank": "gold",
        "on_play": on_play,
        "won": random.random(count) < 1 / (1 + np.exp(-logits)),
        "user_n_games_bucket": 100,
        "user_game_win_rate_bucket": (0.5 + skills / 4 + random.normal(0, 0.08, drafts))[
            draft
        ].round(2),
    }
    return pl.DataFrame(fields), {"opening_hand": opening, "drawn": drawn, "deck": decks}


def write_games(path, games, names=CARDS, **columns):
    fields, counts = games
    write_dump(path, names, [(fields.with_columns(**columns), counts)])
    return path
