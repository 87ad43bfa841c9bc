"""The evaluator's fitted weights. `tools/fit_evaluator.py` writes them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache

from draftbot.core.files.storage import BUNDLED, expecting_shape, read_document, write_document

KIND = "evaluator"
VERSION = 3
PATH = BUNDLED / "models" / "evaluator" / "manifest.json"

Weights = Mapping[str, float]


@dataclass(frozen=True)
class Calibration:
    priors: Mapping[str, Weights]
    """By `Evidence.prior_sources`: from its features to a card's edge, and that one's `error`."""
    gaps: Mapping[str, Weights]
    """By `gaps.FIGURES`: from `gap_features` to that gap, and its `error`."""
    shape: Weights
    """From `Shape.terms` to a deck's log odds in simulation."""
    deck: Weights
    """From `DeckScorer.terms` to its log odds in real play."""
    usual: Weights
    """By `PEOPLE_TERMS`: how like people's the average real deck is."""
    prospects: Weights
    """From a part-drafted pool to the log odds of its final deck."""
    known_set: Weights
    """The `scale` and `lift` of a deck's log odds where people's own decks of the set were learned."""

    def for_known_set(self) -> "Calibration":
        """Their choices count double there, which ranks a pool's builds well but sets pools too far
        apart. This brings the figures back to real records, and changes no ranking.
        """
        scale = self.known_set["scale"]
        deck = {name: scale * weight for name, weight in self.deck.items()}
        deck["base"] = self.deck["base"]
        # Through the usual deck, so that the values of cards and of part-drafted pools follow.
        usual = self.usual["known_people"] - self.known_set["lift"] / deck["known_people"]
        return replace(self, deck=deck, usual={**self.usual, "known_people": usual})


@cache
def bundled_calibration() -> Calibration:
    with expecting_shape(PATH, KIND):
        stored = read_document(PATH, KIND, VERSION)
        return Calibration(*(stored[key] for key in Calibration.__dataclass_fields__))


def write_calibration(calibration: Calibration) -> None:
    write_document(PATH, KIND, VERSION, asdict(calibration))
    bundled_calibration.cache_clear()
