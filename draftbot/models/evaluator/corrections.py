"""What a set's own games add to the log odds that the bundled evaluator gives a deck."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from draftbot.core.arrays import Doubles, Indices
from draftbot.models.evaluator.calibration import Calibration
from draftbot.models.evaluator.gaps import FIGURES
from draftbot.models.evaluator.quality import Quality
from draftbot.models.evaluator.set_fit import SetFit
from draftbot.models.evaluator.shape import USUAL_SPELLS
from draftbot.models.ratings import Evidence

# A card gains in full down to this share of the reach that it had in the decks that played it.
_FULL_REACH = 0.6
# For two cards to meet one copy is enough, so each further one counts for less.
_COPIES, _PRESENCE = (0, 1, 2, 3), (0, 1, 1.5, 1.75)


def presence(copies: Doubles) -> Doubles:
    return np.interp(copies, _COPIES, _PRESENCE)


def prior_worth(quality: Quality, calibration: Calibration) -> tuple[Doubles, Doubles]:
    """What its results say that a copy adds, as [card, pair], and what each pair adds."""
    weights = calibration.deck
    gaps = quality.gaps @ [weights[name] for name in FIGURES]
    return weights["cards"] * quality.edges + gaps[:, None], weights["pair"] * quality.pair_edges


@dataclass(frozen=True)
class Corrections:
    """A `SetFit` less the prior, for an evaluator's cards."""

    cards: Doubles
    """[card, pair]"""
    shares: Doubles
    """How far each card's worth rests on the fit's games, from 0 to 1."""
    errors: Doubles
    full_reach: Doubles
    pairs: Doubles
    build: Mapping[str, float]
    partners: Indices
    synergies: Doubles

    @classmethod
    def of(
        cls, fit: SetFit, evidence: Evidence, quality: Quality, calibration: Calibration
    ) -> "Corrections":
        """The fit gives way as far as the statistics have since outgrown it."""
        index = {name: at for at, name in enumerate(fit.names)}
        rows = np.array([index.get(card.name, -1) for card in evidence.cards])
        sample = np.maximum(fit.sample[rows], 1)
        shares = (rows >= 0) * sample / np.maximum(evidence.results[1, :, 0], sample)
        share = float(evidence.play_shares @ shares)
        worth, pairs = prior_worth(quality, calibration)
        partners, synergies = _among(fit.partners, fit.synergies, rows)
        return cls(
            shares[:, None] * (fit.worth[rows] - fit.replaced[rows, None] * worth),
            shares * fit.replaced[rows],
            fit.errors[rows],
            np.maximum(_FULL_REACH * fit.reach[rows], 1e-9),
            share * (fit.pairs - fit.replaced.mean() * pairs),
            {name: share * weight for name, weight in fit.build.items()},
            partners,
            share * synergies,
        )

    def among(self, cards: Indices) -> "Corrections":
        by_card = {n: getattr(self, n)[cards] for n in ("cards", "shares", "errors", "full_reach")}
        partners, synergies = _among(self.partners, self.synergies, cards)
        return replace(self, **by_card, partners=partners, synergies=synergies)

    def _alone(self, pairs: Doubles, reach: Doubles) -> tuple[Doubles, Doubles]:
        """[deck, card]: a copy's correction, and the share of any gain that counts there.

        A gain was seen only in decks like those that played the card. A loss holds anywhere.
        """
        counted, values = np.minimum(reach / self.full_reach, 1), pairs @ self.cards.T
        return np.minimum(values, values * counted), counted

    def totals(self, decks: Doubles, pairs: Doubles, reach: Doubles) -> tuple[Doubles, Doubles]:
        """What each deck's cards add, alone and together."""
        values, counted = self._alone(pairs, reach)
        alone = np.einsum("dc,dc->d", decks, values)
        if not self.synergies.size:
            return alone, np.zeros(len(decks))
        held = presence(decks[:, self.partners])
        together = held.prod(axis=1) * self.synergies
        together = np.minimum(together, together * counted[:, self.partners].prod(axis=1))
        return alone, together.sum(axis=1)

    def card_values(self, decks: Doubles, pairs: Doubles, reach: Doubles) -> Doubles:
        values, counted = self._alone(pairs, reach)
        if not self.synergies.size:
            return values
        together = self.with_partners(decks)
        return np.asarray(values + np.minimum(together, together * counted))

    def with_partners(self, decks: Doubles) -> Doubles:
        """[deck, card]: what its first copy gains from the cards beside it."""
        gains = np.zeros(decks.shape[::-1])
        for card, partner in (self.partners, self.partners[::-1]):
            np.add.at(gains, card, (presence(decks[:, partner]) * self.synergies).T)
        return gains.T

    def at_home(self, quality: Quality) -> Doubles:
        """Each card's correction in the decks that usually play it."""
        together = self.with_partners(USUAL_SPELLS * quality.usual_decks.T).T
        return np.asarray(((self.cards + together) * quality.pair_shares).sum(axis=1))


def _among(partners: Indices, synergies: Doubles, cards: Indices) -> tuple[Indices, Doubles]:
    """Those between two of these cards, numbered by their places there."""
    is_same = partners[:, :, None] == cards
    kept = is_same.any(axis=2).all(axis=0)
    return is_same.argmax(axis=2)[:, kept], synergies[kept]
