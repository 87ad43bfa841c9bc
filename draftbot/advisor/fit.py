"""How a card fits a pool: its colours, what the pool lacks, and cards that work together."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from draftbot.advisor.holdings import Held, Holdings
from draftbot.advisor.theme_words import is_an_action, theme_names, theme_words, topic_words
from draftbot.cards.card import Card
from draftbot.cards.mana import COLOR_NAMES
from draftbot.models.card_roles import AS_CARD, CardRoles, Role, Theme, plain
from draftbot.models.evaluator.mana import counts_colors

_FEWEST_SUPPLIERS, _SMALLEST_POOL_TO_LACK = 3, 8
_THEME_SETS_KEPT = 4096
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# So many cards supply these that a few of them are no reason.
_COMMON_THEMES = {
    Theme.CHEAP, Theme.SMALL, Theme.TOUGH, Theme.FOUR_MANA, Theme.NONCREATURE, Theme.CRIME,
    Theme.DRAW, Theme.SACRIFICE,
}  # fmt: skip
_SPELLS = (Theme.INSTANT, Theme.SORCERY)


class Cause(Enum):
    STRENGTH = auto()
    JOB = auto()
    COLOR = auto()
    PAIR = auto()
    LACK = auto()
    SURPLUS = auto()
    PAYOFF = auto()
    ENABLER = auto()


class Point(NamedTuple):
    weight: float
    """Below 0 for a drawback."""
    cause: Cause
    words: str
    said: str = ""
    """The same after the card's name, as in `is removal`, if a sentence may use it."""


class Lack(NamedTuple):
    noun: str
    smallest_pool: int
    share: float
    """Of the pool. Fewer are too few."""


_IN_YOUR_COLORS = Point(0.9, Cause.COLOR, "in your colours")
_IN_YOUR_COLOR = Point(0.9, Cause.COLOR, "in your main colour")
_REMOVAL, _LIKE_REMOVAL, _CHEAP = "removal spell", "like removal", "cheap creature"
_TWO_DROP, _CREATURE, _TRICK, _EXPENSIVE = "two-drop", "creature", "trick", "expensive card"
_LACKS = (Lack(_REMOVAL, 4, 0.08), Lack(_TWO_DROP, 8, 0.1), Lack(_CREATURE, 14, 0.33))
_TOO_MANY = {_TRICK: ("is a trick", 3), _EXPENSIVE: ("costs six or more", 4)}


class Fit:
    """Of one pool. A pack's cards ask much the same of it, so the answers are kept."""

    def __init__(self, pool: Holdings) -> None:
        self.pool = pool
        self._by_kind = dict(_by_kind(pool))
        self._in_color = _IN_YOUR_COLORS if pool.main[1:] else _IN_YOUR_COLOR
        self._points: dict[Held, list[Point]] = {}

    def points(self, held: Held) -> list[Point]:
        if held not in self._points:
            is_off = self.pool.is_off(held)
            self._points[held] = [off_color(held.card, self.pool)] if is_off else self._of(held)
        return self._points[held]

    def _of(self, held: Held) -> list[Point]:
        pool, roles, by_kind = self.pool, held.roles, self._by_kind
        found = [by_kind[kind] for kind in held.kinds if kind in by_kind] if by_kind else []
        if held.card.is_land:
            found += _as_land(held, pool)
        elif pool.is_main(held):
            found.append(self._in_color)
        if counts_colors(held.card):
            found += _by_color_count(pool)
        if roles.rewards:
            found += _as_payoff(roles, pool)
        if fed := roles.supplies & pool.rewarded:
            found += _as_enabler(held, fed, pool)
        return found


def kinds_of(card: Card, roles: CardRoles) -> Iterator[str]:
    if roles.roles & {Role.REMOVAL, Role.SWEEPER}:
        yield _REMOVAL
    elif not card.features or "removal" in card.features:
        # Enough for some players to call it removal, so no count of that is given beside it.
        yield _LIKE_REMOVAL
    elif Role.INTERACTION in roles.roles and not card.is_creature:
        yield _LIKE_REMOVAL
    if card.is_creature:
        yield _CREATURE
        if card.mana_value <= 2 and not card.front.cost.x_count:
            yield _TWO_DROP if card.mana_value == 2 else _CHEAP
    if Role.TRICK in roles.roles:
        yield _TRICK
    if card.mana_value >= 6:
        yield _EXPENSIVE


def could_be_removal(held: Held) -> bool:
    return _REMOVAL in held.kinds or _LIKE_REMOVAL in held.kinds


def off_color(card: Card, pool: Holdings) -> Point:
    colors = card.color_identity if card.is_land else pool.paid_with(card)
    color = min(colors, key=pool.counts.__getitem__)
    held = _only(pool.counts[color], f"{color_name(color)} card")
    said = f"needs {color_name(color)}, and you have {held}"
    return Point(-2.5, Cause.COLOR, said, said)


def _as_land(held: Held, pool: Holdings) -> Iterator[Point]:
    made = [color for color in pool.main if f"makes_{color}" in held.card.features]
    if Role.FIXING in held.roles.roles and len(made) > 1:
        said = f"makes {spelled(len(made))} of your colours"
        yield Point(0.9, Cause.COLOR, said, said)


def _by_color_count(pool: Holdings) -> Iterator[Point]:
    fixers = sum(Role.FIXING in held.roles.roles for held in pool.pool)
    if (
        pool.size >= _SMALLEST_POOL_TO_LACK
        and len(pool.main) in (1, 2)
        and fixers < _FEWEST_SUPPLIERS
    ):
        said = f"wants three or more colours, and you are in {spelled(len(pool.main))}"
        yield Point(-1.5, Cause.PAYOFF, said, said)


def _by_kind(pool: Holdings) -> Iterator[tuple[str, Point]]:
    """The kinds that it has too few or too many of."""
    for noun, smallest, share in _LACKS:
        number = pool.count(noun)
        others = pool.count(_CHEAP) if noun == _TWO_DROP else 0
        if pool.size < smallest or number + others >= share * pool.size:
            continue
        if noun != _REMOVAL or not pool.count(_LIKE_REMOVAL):
            what = "removal" if noun == _REMOVAL else f"a {noun}"
            have = f"only {spelled(number)}" if number else "none"
            words = f"{what}, and you have {have}{pool.where(noun)}"
            yield noun, Point(1.3 if noun == _REMOVAL else 1.1, Cause.LACK, words, f"is {words}")
    for kind, (what, enough) in _TOO_MANY.items():
        if (number := pool.count(kind)) >= enough:
            such = "" if kind == _TRICK else " that do"
            said = f"{what}, and you already have {spelled(number)}{such}{pool.where(kind)}"
            yield kind, Point(-1.1, Cause.SURPLUS, said.removeprefix("is "), said)


def _as_payoff(roles: CardRoles, pool: Holdings) -> Iterator[Point]:
    wanted = roles.rewards
    found, where = pool.supplying(wanted)
    if not found:
        is_known = all(other.roles.is_complete for other in pool.pool)
        is_known |= not any(map(is_an_action, roles.needs))
        needs = roles.needs - {Theme.CREATURE}
        if needs and needs <= wanted and is_known and pool.size >= _SMALLEST_POOL_TO_LACK:
            said = f"needs {theme_words(needs, 'or')}, and you have none{where}"
            yield Point(-2, Cause.PAYOFF, said, said)
        return
    if len(found) < _FEWEST_SUPPLIERS:
        return
    themes = wanted
    if not _is_one_group(wanted):
        themes = _commonest(wanted, [other.roles.supplies for other in found])
        found, where = pool.supplying(themes)
    share = 0.15 if telling(themes) else 0.35
    if len(found) >= max(_FEWEST_SUPPLIERS, share * pool.size):
        own = {AS_CARD + plain(theme) for theme in themes}
        are_sources = any(own.isdisjoint(other.roles.supplies) for other in found)
        are_sources &= Theme.TARGETING not in themes
        noun = " cheap ones" if AS_CARD + Theme.CHEAP in own else " sources" * are_sources
        have = f"{spelled(len(found))}{noun}{where}"
        said = f"rewards {rewarded_by(frozenset([themes]), themes)}, and you have {have}"
        yield Point(1 + len(found) / pool.size, Cause.PAYOFF, said, said)


@lru_cache(_THEME_SETS_KEPT)
def telling(themes: frozenset[str]) -> frozenset[str]:
    """Those that a single card is worth naming for."""
    return frozenset(theme for theme in themes if plain(theme) not in _COMMON_THEMES)


@lru_cache(_THEME_SETS_KEPT)
def _is_one_group(themes: frozenset[str]) -> bool:
    return len(theme_names(themes)) == 1 or {*map(plain, themes)} == {*_SPELLS}


def _commonest(wanted: frozenset[str], having: Sequence[frozenset[str]]) -> frozenset[str]:
    """A sentence names one theme, or a few where they belong together."""
    met = [theme for themes in having for theme in themes & wanted]
    best = plain(max(sorted(wanted), key=met.count))
    names = _SPELLS if best in _SPELLS else (best,)
    return frozenset([theme for theme in wanted if plain(theme) in names])


def _as_enabler(held: Held, fed: frozenset[str], pool: Holdings) -> Iterator[Point]:
    payoffs = pool.rewarding(fed)
    themes = fed
    if not _is_one_group(fed):
        themes = _commonest(fed, [other.roles.rewards for other in payoffs])
        payoffs = pool.rewarding(themes)
    if len(payoffs) < (1 if telling(themes) else 3):
        return
    what = rewarded_by(frozenset([payoff.roles.rewards for payoff in payoffs]), themes)
    if len(payoffs) == 1:
        name = payoffs[0].card.name
        whose = "your other " if name == held.card.name else "your " * (not name.startswith("The "))
        said = f"works with {whose}{name}, which rewards {what}"
    else:
        said = f"works with {spelled(len(payoffs))} of your cards, which reward {what}"
    yield Point(min(0.3 + 0.3 * len(payoffs), 1.4), Cause.ENABLER, said, said)


@lru_cache(_THEME_SETS_KEPT)
def rewarded_by(payoffs: frozenset[frozenset[str]], themes: frozenset[str]) -> str:
    """These themes, by the name of their whole group where the payoffs reward all of that."""
    names = {*map(plain, themes)}
    shared = set.intersection(*({*map(plain, rewards)} for rewards in payoffs))
    is_a_group = _is_one_group(frozenset(shared))
    return topic_words(shared if is_a_group and names <= shared else names)


def color_name(color: str) -> str:
    return COLOR_NAMES[color].lower()


def pair_name(pair: str) -> str:
    return "-".join(map(color_name, pair))


def spelled(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def _only(number: int, noun: str) -> str:
    return f"{'only ' * bool(number)}{spelled(number)} {noun}{'s' * (number != 1)}"
