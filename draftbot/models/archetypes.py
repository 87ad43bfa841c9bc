"""The decks that a set was made for, found from its gold cards and from what people play."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_PAIRS, COLORS, colors_name
from draftbot.cards.statistics import CardStatistics
from draftbot.models.context import SetContext, once_per_set
from draftbot.models.evaluator.mana import signposted_triples
from draftbot.models.ratings import how_often_opened

# A set for some pairs only has three to six of them, and the next has far fewer gold cards.
_SOME_PAIRS, _CLIFF = range(3, 7), 0.35
# Gold cards are counted as commons, by how often they are opened.
_GOLD_OF_A_PAIR = 0.75
_SHARE_OF_AN_ARCHETYPE, _GAMES_FOR_SHARES = 0.05, 100_000
_SHARE_IN_A_CYCLE, _CARDS_OF_A_FACTION = 0.6, 2


@dataclass(frozen=True)
class Archetype:
    colors: str
    name: str
    """The set's own, such as a clan's or a guild's, and else that of its colours."""

    @property
    def label(self) -> str:
        """Not everyone knows a faction's colours."""
        is_plain = self.name == colors_name(self.colors)
        return self.name if is_plain else f"{self.name} ({self.colors})"


@once_per_set
def archetypes_of(context: SetContext) -> list[Archetype]:
    """Those of three colours and then the pairs, each in colour order."""
    cards = [card for card in context.catalog if card.in_boosters and context.spec.is_whole_set]
    gold = defaultdict[str, float](float)
    for card in cards:
        gold[card.colors] += how_often_opened(card)
    played = [
        pair
        for pair, share in pair_shares(context.statistics.values()).items()
        if share >= _SHARE_OF_AN_ARCHETYPE
    ]
    signposted = _signposted_pairs(gold)
    found = [
        *signposted_triples(cards),
        *(pair for pair in COLOR_PAIRS if pair in signposted or pair in played),
    ]
    names = _faction_names(cards, found)
    return [Archetype(colors, names.get(colors) or colors_name(colors)) for colors in found]


def pair_shares(statistics: Iterable[CardStatistics]) -> dict[str, float]:
    """Of the games of two-colour decks. Empty unless there are enough."""
    games = dict.fromkeys(COLOR_PAIRS, 0)
    for figures in statistics:
        for pair, real in figures.by_colors.items():
            games[pair] += real.gih_games
    total = sum(games.values())
    return {pair: games[pair] / total for pair in games} if total >= _GAMES_FOR_SHARES else {}


def _signposted_pairs(gold: Mapping[str, float]) -> Sequence[str]:
    ranked = sorted(COLOR_PAIRS, key=lambda pair: -gold[pair])
    for count in _SOME_PAIRS:
        last, following = gold[ranked[count - 1]], gold[ranked[count]]
        has_every_color = set("".join(ranked[:count])) == set(COLORS)
        if last >= _GOLD_OF_A_PAIR and following < _CLIFF * last and has_every_color:
            return ranked[:count]
    return COLOR_PAIRS


def _faction_names(cards: Sequence[Card], archetypes: Sequence[str]) -> dict[str, str]:
    """Factions have a card each in a cycle, as in "Mardu Charm", and lend their names to more."""
    uses = Counter(word for card in cards for word in set(card.name.replace(",", "").split()))
    cycles = defaultdict[str, dict[str, str]](dict)
    for card in cards:
        first, _, rest = card.name.partition(" ")
        if rest and card.color_identity in archetypes and uses[first] >= _CARDS_OF_A_FACTION:
            cycles[rest][card.color_identity] = first
    sizes = Counter(map(len, archetypes))
    whole = [
        cycle
        for cycle in cycles.values()
        if len(cycle) > max(_SHARE_IN_A_CYCLE * sizes[len(min(cycle))], 2)
    ]
    return {colors: name for cycle in sorted(whole, key=len) for colors, name in cycle.items()}
