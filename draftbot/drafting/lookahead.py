"""Choosing a pick by drafting the rest of the pod for each plausible card, and judging the decks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLORS
from draftbot.core.arrays import Doubles, Floats, Indices, Mask
from draftbot.decks.deck import DECK_SIZE
from draftbot.drafting.pods import LogitAdjustment, PodRules
from draftbot.drafting.quick_picker import QuickPicker
from draftbot.drafting.rollout import DraftRollout, Moment
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.evaluator.mana import PAIR_COLORS
from draftbot.models.evaluator.model import Evaluator
from draftbot.models.evaluator.picks import USUAL_PLAY_CHANCE

DRAFTS_A_SECOND = 1500
DRAFTS_FOR_A_BOT = 480
_MOST_CANDIDATES = 5
_LEAST_PLAUSIBLE = 0.03
_DRAFTS_AT_ONCE = 500
_SPELLS = 23
_Z = 1.96
# How far the prospects' leads lie from those of many imagined drafts.
_PROSPECT_ERROR = 0.003


@dataclass(frozen=True)
class Outlook:
    """Entries are for the pack's distinct cards, in the set's order."""

    gains: Doubles
    """As `Evaluator.believed` gives them, with what the imagined drafts showed."""
    is_tried: Mask
    margins: Doubles
    """95%, of each tried card's distance from the likeliest pick, the evaluator's own doubt included."""
    errors: Doubles
    """The same for its win rate by itself."""
    comes_back: Doubles
    """If it is passed over."""
    drafts: int
    """For each card that was tried."""


def plausible(probabilities: Doubles, fewest: int = 1, also: Sequence[int] = ()) -> Indices:
    order = np.argsort(-probabilities, kind="stable")[:_MOST_CANDIDATES]
    count = max(int((probabilities >= _LEAST_PLAUSIBLE).sum()), fewest)
    likely = order[: min(count, np.count_nonzero(probabilities))].tolist()
    return np.array(list(dict.fromkeys([*likely, *also])), np.int64)


class LookAhead:
    def __init__(self, rollout: DraftRollout, picker: QuickPicker, evaluator: Evaluator) -> None:
        self._rollout, self._evaluator = rollout, evaluator
        is_land = np.array([card.is_land for card in evaluator.cards[: len(picker.quality)]])
        # Colours come first, then quality; a pair is as good as its best cards above filler.
        self._pick_scores = picker.quality - 30 * (picker.playable == 0) - 90 * is_land[:, None]
        self._filler = np.percentile(picker.quality[picker.playable > 0], 15) - 2
        self._basics = evaluator.places_of(map(Card.basic_land, COLORS))
        self._pips = evaluator.shape.mana.pips

    def _built(self, pools: Indices) -> Doubles:
        """[pool, card] counts: two colours and 17 basic lands, as the builder would, but at once."""
        rows, pick_scores = np.arange(len(pools)), self._pick_scores[pools]
        spells = min(_SPELLS, pools.shape[1])
        best = np.sort(np.maximum(pick_scores, self._filler), axis=1)[:, -spells:]
        pairs = best.sum(axis=1).argmax(axis=1)
        order = np.argsort(-pick_scores[rows, :, pairs], axis=1, kind="stable")[:, :spells]
        decks = np.zeros((len(pools), len(self._evaluator.cards)))
        np.add.at(decks, (rows[:, None], np.take_along_axis(pools, order, 1)), 1)
        needs = decks @ self._pips
        shares = np.sqrt(needs + 0.01) * PAIR_COLORS.T[pairs]
        decks[:, self._basics] += (DECK_SIZE - spells) * shares / shares.sum(axis=1, keepdims=True)
        return decks

    def played_out(
        self, moment: Moment, candidates: Indices, drafts: int, seed: int, seconds: float = np.inf
    ) -> tuple[Doubles, Doubles, Doubles]:
        """For each candidate: its decks' win rates, their mean counts, and what came back.

        Stops early if time runs out.
        """
        random, deadline = np.random.default_rng(seed), time.monotonic() + seconds
        at_once = max(min(drafts, _DRAFTS_AT_ONCE) // len(candidates), 2)
        chances: list[Doubles] = []
        returns, played = [], []
        while not chances or (
            len(chances) * at_once * len(candidates) < 0.95 * drafts and time.monotonic() < deadline
        ):
            futures = self._rollout.futures(moment, candidates, at_once, random)
            decks = self._built(futures.pools.reshape(-1, futures.pools.shape[2]))
            chances.append(
                win_chance(self._evaluator.deck_scorer.logits(decks)).reshape(len(candidates), -1)
            )
            played.append(decks.reshape(len(candidates), at_once, -1).mean(axis=1))
            returns.append(futures.comes_back.mean(axis=1))
        return np.hstack(chances), np.mean(played, axis=0), np.mean(returns, axis=0)

    def outlook(
        self,
        moment: Moment,
        probabilities: Doubles,
        drafts: int,
        seed: int,
        seconds: float = np.inf,
        also: Sequence[int] = (),
        played: Doubles | float = USUAL_PLAY_CHANCE,
    ) -> Outlook:
        """`probabilities`, `also` and `played` go by the pack's distinct cards."""
        evaluator, (places, copies) = self._evaluator, np.unique(moment.pack, return_index=True)
        gains = _prospects(evaluator, moment)
        advised = int(evaluator.believed(places, gains, probabilities, played).argmax())
        tried = plausible(probabilities, 2, [advised, *also])
        rates, decks, back = self.played_out(moment, places[tried], drafts, seed, seconds)
        # Imagined decks are built roughly, so only their differences count, as far as they are sure.
        leads = rates - rates.mean(axis=0)
        trust = _PROSPECT_ERROR**2 / (
            _PROSPECT_ERROR**2 + leads.var(axis=1).mean() / leads.shape[1]
        )
        gains[tried] += trust * (leads.mean(axis=1) - gains[tried] + gains[tried].mean())
        gains[tried] -= min(gains[tried].min(), 0)
        gains = evaluator.believed(places, gains, probabilities, played)
        best = int(gains[tried].argmax())

        def margins(rates: Doubles, decks: Doubles) -> Doubles:
            doubt = np.linalg.norm(decks * evaluator.doubt, axis=1) / 4
            found = np.zeros(len(places))
            found[tried] = _Z * np.hypot(rates.std(axis=1) / np.sqrt(rates.shape[1]), doubt)
            return found

        # The card that is taken could come back only if another were.
        other = (best == 0) % len(tried)
        return Outlook(
            gains,
            np.isin(np.arange(len(places)), tried),
            margins(rates - rates[0], decks - decks[0]),
            margins(rates, decks),
            np.where(places == places[tried[best]], back[other, copies], back[best, copies]),
            rates.shape[1],
        )


def _prospects(evaluator: Evaluator, moment: Moment) -> Doubles:
    pool = np.bincount(moment.pool, minlength=len(evaluator.cards)).astype(np.float32)
    cards = np.unique(moment.pack)
    return evaluator.gains(pool[None], 0 * cards, cards)[1]


def first_seats_take_the_best(
    rules: PodRules, look_ahead: LookAhead | None = None
) -> LogitAdjustment:
    """Each pod's first seat takes the likeliest pick, or follows the advice of looking ahead."""
    passed: dict[int, dict[int, Indices]] = {}

    def adjustment(packs: Floats, pools: Floats, logits: Floats) -> None:
        for seat in range(0, len(packs), rules.seats):
            odds = np.exp(logits[seat] - logits[seat].max())
            pack, pool = (
                np.arange(packs.shape[1]).repeat(counts[seat].astype(int))
                for counts in (packs, pools)
            )
            best, earlier = int(odds.argmax()), passed.setdefault(seat, {})
            if not len(pool):
                earlier.clear()
            places = np.unique(pack)
            chances = odds[places].astype(float) / odds.sum()
            if look_ahead and len(plausible(chances)) > 1:
                seed = int(pack.sum()) + len(pool)
                moment = Moment(pack, pool, earlier)
                outlook = look_ahead.outlook(moment, chances, DRAFTS_FOR_A_BOT, seed)
                best = int(places[outlook.gains.argmax()])
            logits[seat, best] += 1000
            earlier[len(pool)] = np.delete(pack, np.argmax(pack == best))

    return adjustment
