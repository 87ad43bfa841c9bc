from dataclasses import replace

import numpy as np
import pytest

from draftbot.cards.mana import COLOR_PAIRS
from draftbot.games.magic.effect_tables import effects_for
from draftbot.models.forecast.fitting import Fit, KnownSet
from draftbot.models.forecast.model import load_model
from draftbot.models.forecast.playtest import PlayedCard, Playtest
from draftbot.sets.forecasting import inputs_of, rated_cards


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
        playtest = Playtest(9000, "heuristic", played, dict.fromkeys(COLOR_PAIRS, 0), 18, 0.5, 0)
        rates = 0.55 + 0.05 * flies + hidden
        pairs = dict.fromkeys(COLOR_PAIRS, float(rates[0]))
        return KnownSet(cards, inputs, exact, playtest, rates, np.full(len(cards), 9000.0), pairs)

    return {f"S{number}": invented() for number in range(8)}


def test_a_left_out_set_is_scored_without_its_real_rates(sets):
    reversed_ = sets | {"S0": replace(sets["S0"], rates=sets["S0"].rates[::-1])}
    honest, other = (
        Fit(given).left_out("S0").forecast(sets["S0"].cards, set(), sets["S0"].playtest)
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
        scores.forecast(new.cards, new.exact, playtest).columns(new.cards)[0]
        for playtest in (None, new.playtest)
    )
    flies = np.array(["Heron" in card.name for card in new.cards])
    is_exact = np.array([card.name in new.exact for card in new.cards])
    assert unplayed[flies].mean() - unplayed[~flies].mean() == pytest.approx(0.05, abs=0.02)
    assert abs(played - new.rates).mean() < 0.85 * abs(unplayed - new.rates).mean()
    assert (played - unplayed)[is_exact].std() > 3 * (played - unplayed)[~is_exact].std()
