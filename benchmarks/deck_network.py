"""Whether a network trained on the learned pilot's games of whole decks would help the evaluator."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from benchmarks.deck_evaluator import cross_validated_logits
from benchmarks.measuring import fresh_home, rank_correlation, report
from draftbot import Advisor
from draftbot.drafting.simulation import SimulationConfig
from draftbot.lab.league import League
from draftbot.lab.loop import play_league
from tools.real_data import deck_records

GAMES, EPOCHS, BATCH = 80_000, 4, 500


class DeckNetwork(nn.Module):
    def __init__(self, cards: int) -> None:
        super().__init__()
        self.alone = nn.Linear(cards, 1)
        self.together = nn.Sequential(nn.Linear(cards, 32), nn.SiLU(), nn.Linear(32, 1))
        nn.init.zeros_(self.alone.weight)

    def forward(self, decks: torch.Tensor) -> torch.Tensor:
        return (self.alone(decks) + self.together(decks / 4))[:, 0]


def trained(league: League) -> DeckNetwork:
    torch.manual_seed(0)
    counts, pairs = torch.from_numpy(league.counts), torch.from_numpy(league.pairs)
    scores, network = torch.from_numpy(league.scores).float(), DeckNetwork(counts.shape[1])
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, EPOCHS * GAMES // BATCH)
    for _ in range(EPOCHS):
        for games in torch.randperm(GAMES).split(BATCH):
            ours, theirs = (network(counts[side]) for side in pairs[:, games])
            functional.binary_cross_entropy_with_logits(ours - theirs, scores[games]).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    return network


def simulated_logits(code: str) -> np.ndarray:
    """Of people's recorded decks."""
    context = Advisor.for_set(code).context
    network = trained(play_league(context, SimulationConfig(GAMES, 0, "learned", True)))
    logits = network(torch.from_numpy(context.counted(deck_records(code)[0]))).detach().numpy()
    return logits - logits.mean()


def main() -> None:
    with fresh_home():
        for label, extra in (("without", None), ("with", simulated_logits)):
            for code, (guesses, wins, games) in cross_validated_logits(extra).items():
                figure = rank_correlation(guesses, wins / games)
                report(f"{code}, cross-validated Spearman {label} the network", f"{figure:.3f}")


if __name__ == "__main__":
    main()
