"""Each archetype's plan in a sentence, from what its cards reward and supply."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from draftbot.advisor.theme_words import theme_names, theme_words
from draftbot.cards.card import Card
from draftbot.cards.themes import COMMON_MECHANICS
from draftbot.models.card_roles import Role, SetRoles, Theme, plain
from draftbot.study.guide.archetype_cards import ArchetypeCards

# Payoffs are counted as commons. A set says what an archetype is for with its gold cards.
_WEIGHTS, _OF_A_RARE, _OF_A_GOLD_CARD = {"common": 1.0, "uncommon": 1.0}, 0.4, 4
_IF_GOLD_SUPPLIES_IT = 1.5
_LEAST_PAYOFFS, _FEWEST_SUPPLIERS, _CARDS_OF_A_MECHANIC = 3.0, 3, 5
# Against the archetype that has most of that theme; and a second theme against the first.
_OF_THE_MOST, _OF_THE_FIRST = 0.6, 0.7
# Of its cards, for a trait to be named; and against the usual archetype.
_LEAST_SHARE, _STANDS_OUT = 0.1, 1.25
_TRAITS: dict[str, str] = {
    Theme.FLYER: "flyers",
    Theme.CREATURE_TOKENS: "creature tokens",
    Theme.BIG: "big creatures",
    Role.REMOVAL: "removal",
    Role.CARD_DRAW: "card draw",
    Role.RAMP: "ramp",
    Role.TRICK: "combat tricks",
}
_DEEDS: dict[str, str] = {
    Theme.TARGETING: "target creatures with your spells",
    Theme.FACE_DOWN: "play creatures face down",
    Theme.TOKENS: "make tokens",
    Theme.CREATURE_TOKENS: "make creature tokens",
    Theme.COUNTERS: "spread +1/+1 counters",
    Theme.LIFE: "gain life",
    Theme.ENERGY: "build up energy",
    Theme.DRAW: "draw extra cards",
    Theme.DISCARD: "discard cards",
    Theme.SACRIFICE: "sacrifice permanents",
    Theme.CREATURE_SACRIFICE: "sacrifice creatures",
    Theme.OWN_AURA: "put Auras on your creatures",
    Theme.GRAVEYARD: "fill your graveyard",
    Theme.LEAVING_GRAVEYARD: "take cards out of your graveyard",
    Theme.LANDS: "keep playing lands",
    Theme.CRIME: "commit crimes",
    Theme.SCRY: "scry",
    Theme.SURVEIL: "surveil",
    Theme.RING: "let the Ring tempt you",
    Theme.VENTURE: "venture into dungeons",
    Theme.DICE: "roll dice",
    Theme.EXPLORE: "explore",
    **{token: f"make {token} tokens" for token in ("Treasure", "Food", "Clue", "Blood")},
}

Themes = frozenset[str]
"""One, or several that a player thinks of as one, such as instants and sorceries."""
_SPELLS: Themes = frozenset({Theme.INSTANT, Theme.SORCERY})
_KIN = (
    {Theme.TOKENS, Theme.CREATURE_TOKENS},
    {Theme.SACRIFICE, Theme.CREATURE_SACRIFICE},
    {Theme.NONCREATURE, *_SPELLS},
    {Theme.ARTIFACT, Theme.ARTIFACT_CREATURE},
    {Theme.LEGEND, Theme.LEGENDARY_CREATURE},
    {Theme.FOUR_MANA, Theme.FIVE_MANA},
)


def plans_of(roles: SetRoles, group: Sequence[ArchetypeCards], speeds: Sequence[str]) -> list[str]:
    """For archetypes of as many colours, since a plan is what sets one apart from the others."""
    scores = [_theme_scores(roles, cards) for cards in group]
    shares = [_trait_shares(roles, cards) for cards in group]
    plans = []
    for cards, own, share, speed in zip(group, scores, shares, speeds, strict=True):
        themes = [
            theme
            for theme, score in own.items()
            if score
            >= max(_LEAST_PAYOFFS, _OF_THE_MOST * max(other.get(theme, 0) for other in scores))
        ]
        themes = _distinct([t for t in themes if own[t] >= _OF_THE_FIRST * own[themes[0]]])[:2]
        lifts = {
            trait: share[trait] / statistics.fmean(other[trait] for other in shares)
            for trait in _TRAITS
            if share[trait] >= _LEAST_SHARE and not any(_are_alike({trait}, t) for t in themes)
        }
        traits = [
            _TRAITS[t] for t in sorted(lifts, key=lambda t: -lifts[t]) if lifts[t] >= _STANDS_OUT
        ]
        plans.append(_sentence(_aim(roles, cards, themes, group), speed, traits[:2]))
    return plans


def _aim(
    roles: SetRoles,
    cards: ArchetypeCards,
    themes: Sequence[Themes],
    group: Sequence[ArchetypeCards],
) -> str:
    examples = _examples(roles, cards, themes)
    mechanic = _mechanic(cards, group)
    if themes and (len(examples) > 1 or not mechanic):
        own = mechanic and f"lean on {mechanic.lower()}, and "
        return f"{own}{_deeds(themes)} for payoffs such as {' and '.join(examples)}"
    having = [card.name for card in _as_examples(cards) if mechanic in card.keywords]
    return mechanic and f"build around {mechanic} cards such as {' and '.join(having[:2])}"


def _sentence(aim: str, speed: str, traits: Sequence[str]) -> str:
    deck = "a deck" if speed == "medium" else f"a {speed} deck"
    deck += f" with {' and '.join(traits)}" if traits else ""
    if deck == "a deck":
        text = aim or "play its best cards, as no theme was found"
    else:
        text = f"{aim}, in {deck}" if aim else f"play its best cards, in {deck}"
    return f"{text[0].upper()}{text[1:]}."


def _rewarded(roles: SetRoles, card: Card) -> set[Themes]:
    rewards = {plain(theme) for theme in roles.of(card).rewards}
    if len(rewards) > 1 and len(theme_names(rewards)) == 1:
        return {frozenset(rewards)}
    return {_SPELLS if theme in _SPELLS else frozenset({theme}) for theme in rewards}


def _theme_scores(roles: SetRoles, cards: ArchetypeCards) -> dict[Themes, float]:
    """Highest first. A theme that only one of its colours rewards counts for little."""
    payoffs = defaultdict[Themes, defaultdict[str, float]](lambda: defaultdict(float))
    for card in cards.best:
        for theme in _rewarded(roles, card):
            payoffs[theme][card.colors] += _WEIGHTS.get(card.rarity, _OF_A_RARE)
    supplied = Counter(theme for card in cards.best for theme in roles.of(card).supplies)
    scores = {}
    for theme in sorted(payoffs, key=sorted):
        if sum(supplied[part] for part in theme) < _FEWEST_SUPPLIERS:
            continue
        weights = payoffs[theme]
        *_, second, most = sorted(
            sum(weight for colors, weight in weights.items() if color in colors)
            for color in cards.colors
        )
        score = _OF_A_GOLD_CARD * weights[cards.colors] + math.sqrt(second * most) + most / 2
        is_shown = any(theme & roles.of(card).supplies for card in cards.signposts)
        scores[theme] = score * (_IF_GOLD_SUPPLIES_IT if is_shown else 1)
    return dict(sorted(scores.items(), key=lambda item: -item[1]))


def _are_alike(first: set[str] | Themes, second: Themes) -> bool:
    return bool(first & second) or any(first & kin and second & kin for kin in _KIN)


def _distinct(themes: Sequence[Themes]) -> list[Themes]:
    return [t for at, t in enumerate(themes) if not any(_are_alike(t, u) for u in themes[:at])]


def _trait_shares(roles: SetRoles, cards: ArchetypeCards) -> dict[str, float]:
    """Of the cards that it plays."""
    has = {card: roles.of(card).roles | roles.of(card).supplies for card in cards.plays}
    total = sum(cards.plays.values())
    return {t: sum(n for card, n in cards.plays.items() if t in has[card]) / total for t in _TRAITS}


def _mechanic(cards: ArchetypeCards, group: Sequence[ArchetypeCards]) -> str:
    """The keyword of a gold card that is most this archetype's own, if any is."""

    def count(keyword: str, among: ArchetypeCards) -> int:
        return sum(keyword in card.keywords for card in among.best)

    gold = (card for card in cards.best if card.colors == cards.colors)
    counts = {
        keyword: count(keyword, cards)
        for keyword in sorted({keyword for card in gold for keyword in card.keywords})
        if keyword.lower() not in COMMON_MECHANICS
        and count(keyword, cards) == max(count(keyword, other) for other in group)
    }
    # One that every archetype has in number tells nothing of this one.
    spread = {keyword: sum(count(keyword, other) for other in group) for keyword in counts}
    enough = [keyword for keyword in counts if counts[keyword] >= _CARDS_OF_A_MECHANIC]
    return max(enough, key=lambda keyword: counts[keyword] ** 2 / spread[keyword], default="")


def _as_examples(cards: ArchetypeCards) -> list[Card]:
    """First the good ones that are often seen."""
    good, gold = set(cards.best[: 2 * len(cards.best) // 3]), set(cards.signposts)
    return sorted(
        cards.best,
        key=lambda c: (c.rarity not in _WEIGHTS, c not in good, c not in gold),
    )


def _examples(roles: SetRoles, cards: ArchetypeCards, themes: Sequence[Themes]) -> list[str]:
    """One payoff for each of two themes, or two for one."""
    names: list[str] = []
    for theme in [*themes, *themes][:2]:
        payoffs = (card.name for card in _as_examples(cards) if theme in _rewarded(roles, card))
        names += [name for name in payoffs if name not in names][:1]
    return names


def _deeds(themes: Sequence[Themes]) -> str:
    first, *more = (_DEEDS.get(min(theme)) or f"play {theme_words(theme)}" for theme in themes)
    verb = f"{first.split()[0]} "
    return " and ".join([first, *(deed.removeprefix(verb) for deed in more)])
