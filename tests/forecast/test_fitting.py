from dataclasses import replace

import numpy as np
import pytest

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.games.magic.effect_tables import effects_for
from draftbot.models.forecast.fitting import Fit, KnownSet, inferred_pair_rates
from draftbot.models.forecast.model import load_model
from draftbot.models.forecast.playtest import PlayedCard, Playtest
from draftbot.sets.forecasting import inputs_of, rated_cards, unread_in
from tests.forecast.test_playtesting import creature, gnomes, spell


@pytest.fixture(scope="module")
def sets(catalog):
    """Flyers win more. So do some cards that only a playtest reveals, if they are played exactly."""
    cards, random = rated_cards(catalog), np.random.default_rng(0)
    inputs, exact = inputs_of(cards, effects_for(catalog)), {card.name for card in cards[::2]}
    flies = np.array(["Heron" in card.name for card in cards])

    def invented():
        hidden, noise = random.normal(0, 0.02, (2, len(cards)))
        edges = np.where([card.name in exact for card in cards], hidden, noise)
        played = {c.name: PlayedCard(5000, e, 0, 0) for c, e in zip(cards, edges, strict=True)}
        playtest = Playtest(9000, "heuristic", played, 18, 0.5, 0)
        rates = 0.55 + 0.05 * flies + hidden
        pairs = dict.fromkeys(COLOR_PAIRS, float(rates[0]))
        unread = {card.name: 0.6 * (card.name not in exact) for card in cards}
        return KnownSet(cards, inputs, unread, playtest, rates, np.full(len(cards), 9000.0), pairs)

    return {f"S{number}": invented() for number in range(8)}


def test_a_left_out_set_is_scored_without_its_real_rates(sets):
    reversed_ = sets | {"S0": replace(sets["S0"], rates=sets["S0"].rates[::-1])}
    honest, other = (
        Fit(given).left_out("S0").forecast(sets["S0"].cards, sets["S0"].unread, sets["S0"].playtest)
        for given in (sets, reversed_)
    )
    assert other.columns(sets["S0"].cards)[0] == pytest.approx(
        honest.columns(sets["S0"].cards)[0], abs=2e-5
    )


def test_the_saved_model_forecasts_a_new_set_and_trusts_exact_cards_games_more(sets, tmp_path):
    *fitted, (_, new) = sets.items()
    Fit(dict(fitted)).model().save(tmp_path)
    scores = load_model(tmp_path).scores(new.cards, new.inputs)
    unplayed, played = (
        scores.forecast(new.cards, new.unread, playtest).columns(new.cards)[0]
        for playtest in (None, new.playtest)
    )
    flies = np.array(["Heron" in card.name for card in new.cards])
    is_exact = np.array([not new.unread[card.name] for card in new.cards])
    assert unplayed[flies].mean() - unplayed[~flies].mean() == pytest.approx(0.05, abs=0.02)
    assert abs(played - new.rates).mean() < 0.85 * abs(unplayed - new.rates).mean()
    assert (played - unplayed)[is_exact].std() > 3 * (played - unplayed)[~is_exact].std()


def test_the_more_of_a_card_is_unread_the_less_its_games_count_and_the_wider_its_interval(sets):
    known, scores = sets["S0"], Fit(sets).left_out("S0")
    card = max(known.cards, key=lambda card: known.playtest.cards[card.name].edge)
    whole, half = (
        scores.forecast(known.cards, known.unread | {card.name: share}, known.playtest).cards[
            card.name
        ]
        for share in (0.0, 0.6)
    )
    assert whole.win_rate > half.win_rate + 0.01
    assert whole.error < half.error


def test_a_card_counts_as_unread_by_the_share_of_its_text_that_was_left_out():
    cards = [
        spell("Plain", "{U}", "Draw a card."),
        spell("Mixed", "{U}", "Draw a card.\nEach player hums a tune."),
        spell("Odd", "{U}", "Each player hums a tune."),
    ]
    unread = unread_in(effects_for(gnomes(*cards)))
    assert 0 == unread["Plain"] < unread["Mixed"] < unread["Odd"] == 1


def five_pairs(pairs):
    gold = [creature(f"{a}{b} {n}", f"{{{a}}}{{{b}}}") for a, b in pairs for n in range(6)]
    return gnomes(*gold)


def test_pairs_rates_are_inferred_from_their_cards_where_the_set_supports_them():
    cards = rated_cards(five_pairs(["WU", "UB", "BR", "RG", "WG"]))
    rates = np.array([0.55 + 0.03 * ("G" in c.colors) + 0.02 * (c.colors == "RG") for c in cards])
    pairs = inferred_pair_rates(cards, rates, np.full(len(cards), 9000.0))
    assert set(pairs) == {"WU", "UB", "BR", "RG", "WG"}
    assert pairs["RG"] > pairs["WG"] > pairs["WU"] + 0.01


def test_it_learns_from_other_sets_that_pairs_without_gold_cards_win_less():
    def invented(supported):
        catalog = five_pairs(supported)
        cards, effects = rated_cards(catalog), effects_for(catalog)
        rates = np.random.default_rng(0).normal(0.55, 0.02, len(cards))
        playtest = Playtest(1, "heuristic", {}, 18, 0.5, 0)
        pairs = {pair: 0.56 if pair in supported else 0.52 for pair in COLOR_PAIRS}
        facts = cards, inputs_of(cards, effects), unread_in(effects), playtest
        return KnownSet(*facts, rates, np.full(len(cards), 9000.0), pairs)

    allies, enemies = (
        invented(["WU", "UB", "BR", "RG", "WG"]),
        invented(["WB", "UR", "BG", "WR", "UG"]),
    )
    scores = Fit({"S0": allies, "S1": allies, "S2": enemies}).left_out("S2")
    pairs = scores.forecast(enemies.cards, enemies.unread, None).pairs
    assert {*list(pairs)[:5]} == {"WB", "UR", "BG", "WR", "UG"}
    assert pairs["WB"].win_rate - pairs["WU"].win_rate == pytest.approx(0.035, abs=0.01)
