"""The evidence to train beside: what is on hand, and what the training drafts themselves show."""

import numpy as np

from draftbot.core.arrays import Floats
from draftbot.datasets.drafts import Drafts
from draftbot.models.picks.card_facts import CardFacts
from draftbot.models.picks.evidence import Evidence
from draftbot.models.picks.gathering import evidence_for
from draftbot.models.picks.strength import picks_behind

MANY_DRAFTS = 300
"""Of fewer, what was taken would give away the very picks that are to be learned."""
_GAMES_A_DRAFT = 6


def evidence_beside(training: Drafts) -> Evidence:
    evidence, counted = evidence_for(training.catalog, to_train_on=True), positions_in(training)
    # Positions on hand may have counted the validation drafts, so only far better ones are kept.
    is_whole_dump = "pick positions" in evidence.groups and not np.nansum(evidence["sightings"])
    on_hand = picks_behind(evidence, training.catalog.pack_size)
    if not (is_whole_dump or on_hand > 3 * training.pick_count):
        evidence = evidence.without("pick positions").with_columns(**counted)
    if "color pairs" not in evidence.groups and len(training) >= MANY_DRAFTS:
        evidence = evidence.with_columns(pair_games_played=_played_by_pair(training))
    return evidence


def positions_in(drafts: Drafts) -> dict[str, Floats]:
    cards, size = len(drafts.catalog), drafts.catalog.pack_size
    sightings, seen, picks, taken = np.zeros((4, cards), np.float32)
    for chunk in drafts.in_chunks(2000):
        rows = np.concatenate(chunk.rows)
        lengths = drafts.packs.lengths(rows)
        places, offered = np.maximum(size + 1 - lengths, 1), drafts.packs.of(rows)
        sightings += np.bincount(offered, minlength=cards)
        seen += np.bincount(offered, np.repeat(places, lengths), cards)
        picks += np.bincount(drafts.taken[rows], minlength=cards)
        taken += np.bincount(drafts.taken[rows], places, cards)
    columns = {"average_seen": _means(seen, sightings), "sightings": sightings}
    if len(drafts) >= MANY_DRAFTS:
        columns |= {"average_pick": _means(taken, picks), "times_picked": picks}
    return columns


def _means(totals: Floats, counts: Floats) -> Floats:
    return (totals / np.where(counts > 0, counts, np.nan)).astype(np.float32)


def _played_by_pair(drafts: Drafts) -> Floats:
    """[card, pair], from `pick_maindeck_rate`; zeros where the logs lack that."""
    playable = CardFacts(drafts.catalog).playable
    games = np.zeros_like(playable)
    for rows in drafts.rows:
        cards, played = drafts.taken[rows], np.nan_to_num(drafts.maindeck_rate[rows])
        np.add.at(games[:, (played @ playable[cards]).argmax()], cards, _GAMES_A_DRAFT * played)
    return games
