"""The likely archetypes against the decks that people ended with, and the weights that fit best.

Each set is scored with weights that were fitted to the other sets alone.
"""

import time

import numpy as np

from benchmarks.measuring import fresh_home, report
from draftbot import Advisor
from draftbot.advisor.likely_archetypes import OUTCOMES, archetype_model, likely_archetypes
from draftbot.decks.deck import Deck
from tools.real_data import SAMPLE_SETS, sample_drafts

RIDGE = 1.0


def examples(code):
    """For every third pick: [pick, outcome, input], the outcome, and how far the draft is."""
    drafts, context = sample_drafts(code), Advisor.for_set(code).context
    model, found, pools = archetype_model(context), [], []
    for rows in drafts.rows:
        pool = [context.catalog.get(drafts.catalog.cards[at].name) for at in drafts.taken[rows]]
        is_played = drafts.maindeck_rate[rows] >= 0.5
        played = [card for card, plays in zip(pool, is_played, strict=True) if card and plays]
        colors = Deck(tuple(played)).colors.rstrip("wubrg")
        if len(played) < 20 or colors not in OUTCOMES:
            continue
        pool = [card for card in pool if card]
        for held in (pool[:made] for made in range(2, len(pool), 3)):
            inputs = np.einsum("to,w->otw", model.terms(held), model.progress(held))
            found.append((inputs.reshape(len(OUTCOMES), -1), OUTCOMES.index(colors), len(held)))
            pools.append((context, held))
    return (*map(np.array, zip(*found, strict=True)), pools)


def chances_of(inputs, weights):
    odds = np.exp((logits := inputs @ weights) - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def fit(parts):
    """By Newton's method."""
    inputs, outcomes = (np.concatenate([part[at] for part in parts]) for at in (0, 1))
    weights, flat = np.zeros(inputs.shape[2]), inputs.reshape(-1, inputs.shape[2])
    for _ in range(12):
        chances = chances_of(inputs, weights)
        expected = np.einsum("po,poi->pi", chances, inputs)
        slope = (inputs[np.arange(len(inputs)), outcomes] - expected).sum(axis=0) - RIDGE * weights
        curve = (flat * chances.reshape(-1, 1)).T @ flat - expected.T @ expected
        weights += np.linalg.solve(curve + RIDGE * np.eye(len(weights)), slope)
    return weights


def main() -> None:
    with fresh_home():
        sets = {code: examples(code) for code in SAMPLE_SETS}
    print(fit(sets.values()).reshape(-1, 2).round(2).tolist())
    scored = []
    for code, (inputs, outcomes, made, _) in sets.items():
        chances = chances_of(inputs, fit([sets[other] for other in sets if other != code]))
        scored.append([made, chances.max(axis=1), chances.argmax(axis=1) == outcomes])
        said, right = np.mean(scored[-1][1:], axis=1)
        report(f"{code}, {len(made)} pools", f"said {said:.0%}, right {right:.0%}")
    made, said, right = np.concatenate(scored, axis=1)
    for last in (5, 14, 29, 44):
        at = made == last if last < 44 else made >= 41
        report(
            f"After about {last} picks", f"said {said[at].mean():.0%}, right {right[at].mean():.0%}"
        )
    pools = [pool for part in sets.values() for pool in part[3]]
    start = time.process_time()
    for context, pool in pools:
        likely_archetypes(context, pool)
    report("CPU time a pick", f"{1000 * (time.process_time() - start) / len(pools):.3f} ms")


if __name__ == "__main__":
    main()
