import json
from collections import Counter

import numpy as np
import pytest

from draftbot.drafting.boosters import Boosters, from_mtgjson, from_rarity
from draftbot.drafting.field import boosters_of
from draftbot.drafting.pods import PodRules, at_random, draft_pods


def test_rarity_slots_give_every_pack_a_rare_and_mostly_commons(bundled):
    catalog = bundled.catalog
    packs = from_rarity(catalog).open(catalog, 300, 14, np.random.default_rng(0))
    rarities = np.array([card.rarity for card in catalog])[packs]
    assert np.isin(rarities, ("rare", "mythic")).any(axis=1).all()
    assert 0.55 < (rarities == "common").mean() < 0.7


def test_mtgjson_sheets_are_followed(catalog, tmp_path):
    cards = [{"uuid": str(at), "name": card.name} for at, card in enumerate(catalog)]
    sheets = {"often": {"cards": {"0": 3, "1": 1, "foreign": 9}}, "once": {"cards": {"2": 1}}}
    booster = {"boosters": [{"weight": 1, "contents": {"often": 1, "once": 1}}], "sheets": sheets}
    data = {"cards": cards, "booster": {"draft": booster | {"boostersTotalWeight": 1}}}
    (tmp_path / "set.json").write_text(json.dumps({"data": data}))
    packs = from_mtgjson(tmp_path / "set.json", catalog).open(
        catalog, 2000, 2, np.random.default_rng(0)
    )
    assert np.bincount(packs.ravel()) == pytest.approx([1500, 500, 2000], rel=0.1)
    for card in cards[1:]:
        card["name"] += " of Another Set"
    (tmp_path / "other.json").write_text(json.dumps({"data": data}))
    assert from_mtgjson(tmp_path / "other.json", catalog) is None


@pytest.mark.parametrize("rules", [PodRules(), PodRules.for_picks_a_turn(2), PodRules(3, 11, 1)])
def test_one_seed_opens_the_same_cards_whoever_drafts_and_all_are_taken(context, rules):
    ours, theirs = (
        draft_pods(context.scorer, boosters_of(context), 3, 7, rules, adjustment)
        for adjustment in (None, at_random)
    )
    assert ours.shape == (3, rules.seats, 3 * (rules.pack_size or context.deck_cards.pack_size))
    assert (ours != theirs).any()
    assert [Counter(pod.ravel()) for pod in ours] == [Counter(pod.ravel()) for pod in theirs]


@pytest.mark.parametrize("picks_a_turn", [1, 2])
def test_packs_go_left_then_right_after_each_turn(context, picks_a_turn):
    shown, rules = [], PodRules(4, 10, picks_a_turn)
    taken = draft_pods(
        context.scorer,
        boosters_of(context),
        1,
        0,
        rules,
        lambda packs, *_: shown.append(packs.copy()),
    )[0]
    for seen_before, made, neighbour in ((0, 0, 1), (9, 10, 3)):
        left = shown[seen_before][0]
        np.subtract.at(left, taken[0, made : made + picks_a_turn], 1)
        assert (shown[seen_before + picks_a_turn][neighbour] == left).all()


def test_a_cube_is_dealt_to_a_pod_without_replacement(catalog):
    cube = Boosters("a list", {"cube": {card.name: 1 for card in catalog}}, [], is_cube=True)
    for packs, most_copies in ((3, 1), (6, 2)):
        pods = cube.deal(catalog, 20, packs, 11, np.random.default_rng(0))
        assert max(np.bincount(pod.ravel()).max() for pod in pods) == most_copies
