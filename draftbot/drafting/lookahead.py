"""Choosing a pick by drafting the rest of the pod for each plausible card, and judging the decks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, COLORS
from draftbot.core.arrays import Doubles, Floats, Indices
from draftbot.decks.deck import DECK_SIZE
from draftbot.drafting.choice import choose
from draftbot.drafting.pods import LogitAdjustment, PodRules
from draftbot.drafting.quick_picker import QuickPicker
from draftbot.drafting.rollout import DraftRollout, Moment
from draftbot.models.evaluator.deck_scorer import win_chance
from draftbot.models.evaluator.model import Evaluator

DRAFTS_A_SECOND = 1500
DRAFTS_FOR_A_BOT = 480
_MOST_CANDIDATES = 5
_LEAST_PLAUSIBLE = 0.03
_DRAFTS_AT_ONCE = 500
_SPELLS = 23
_Z = 1.96
_PAIR_COLORS = np.array([[color in pair for color in COLORS] for pair in COLOR_PAIRS])


@dataclass(frozen=True)
class Outlook:
    """Entries are for the candidates, of which the first is what a person would most likely take."""

    candidates: Indices
    win_rates: Doubles
    margins: Doubles
    """95%, of each win rate's lead over the first candidate's, the evaluator's own doubt included."""
    errors: Doubles
    """The same for each win rate by itself."""
    choice: int
    """A bot's. Advice to a person also waits for a lead that is outside `margins`."""
    comes_back: Doubles
    """For each card of the pack, if it is passed over."""
    drafts: int


def plausible(probabilities: Floats, fewest: int = 1, also: Sequence[int] = ()) -> Indices:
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
        self._pips = evaluator.deck_scorer.shape.mana.pips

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
        shares = np.sqrt(needs + 0.01) * _PAIR_COLORS[pairs]
        decks[:, self._basics] += (DECK_SIZE - spells) * shares / shares.sum(axis=1, keepdims=True)
        return decks

    def outlook(
        self,
        moment: Moment,
        probabilities: Floats,
        drafts: int,
        seed: int,
        seconds: float = np.inf,
        also: Sequence[int] = (),
    ) -> Outlook:
        """`probabilities` has an entry for each card of the set. Stops early if time runs out."""
        candidates, random = plausible(probabilities, 2, also), np.random.default_rng(seed)
        at_once, deadline = (
            max(min(drafts, _DRAFTS_AT_ONCE) // len(candidates), 2),
            time.monotonic() + seconds,
        )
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
        outcomes, copies, back = (
            np.hstack(chances),
            np.mean(played, axis=0),
            np.mean(returns, axis=0),
        )

        def error(outcomes: Doubles, copies: Doubles) -> Doubles:
            doubt = np.linalg.norm(copies * self._evaluator.doubt, axis=1) / 4
            return np.asarray(np.hypot(outcomes.std(axis=1) / np.sqrt(outcomes.shape[1]), doubt))

        rates, lead_errors = (
            outcomes.mean(axis=1),
            error(outcomes - outcomes[0], copies - copies[0]),
        )
        # The estimates already allow for the evaluator's doubt, so a bot need only see past the noise.
        noise = (outcomes - outcomes[0]).std(axis=1) / np.sqrt(outcomes.shape[1])
        leads = rates - rates[0]
        choice = choose(probabilities[candidates].tolist(), leads.tolist(), noise.tolist())
        # The card that is taken could come back only if another were.
        other = (choice == 0) % len(candidates)
        comes_back = np.where(moment.pack == candidates[choice], back[other], back[choice])
        errors = error(outcomes, copies)
        return Outlook(
            candidates, rates, _Z * lead_errors, _Z * errors, choice, comes_back, outcomes.size
        )


def first_seats_take_the_best(
    rules: PodRules, look_ahead: LookAhead | None = None
) -> LogitAdjustment:
    """Each pod's first seat follows the advice: the likeliest pick, or that of looking ahead."""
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
            if look_ahead and len(plausible(odds / odds.sum())) > 1:
                seed = int(pack.sum()) + len(pool)
                moment = Moment(pack, pool, earlier)
                outlook = look_ahead.outlook(moment, odds / odds.sum(), DRAFTS_FOR_A_BOT, seed)
                best = int(outlook.candidates[outlook.choice])
            logits[seat, best] += 1000
            earlier[len(pool)] = np.delete(pack, np.argmax(pack == best))

    return adjustment
