"""What each player has in a position, by card names, and laying that out as a game record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum
from typing import Any, TypeVar

import numpy as np

from draftbot.cards.mana import COLORS
from draftbot.core.errors import DraftbotError, UnknownCardError
from draftbot.engine_kit.records import Records, new_records, widened
from draftbot.games.magic.description import Ability, Definition, Effect
from draftbot.games.magic.engine import opening, zones
from draftbot.games.magic.engine.continuous import add_modifier, refresh
from draftbot.games.magic.engine.effects import attach
from draftbot.games.magic.engine.flow import MOST_TURNS
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    COLOR_TRAITS,
    PERMANENT_TYPES,
    STARTING_LIFE,
    Counter,
    EffectFlag,
    Kind,
    Op,
    Status,
    Step,
    Trait,
    Zone,
    union,
)

Member = TypeVar("Member", bound=IntEnum)

YOU, OPPONENT = 0, 1
UNKNOWN = "unknown card"
"""It can be drawn, discarded and milled, but never played."""
MOST_CARDS = 80
"""Of one player, with tokens. The rest of the record's room is for the tokens that play makes."""
COUNTER_NAMES = {Counter.PLUS: "+1/+1", Counter.MINUS: "-1/-1"}
_LARGEST_NUMBER = 999
_COLOR_TRAITS = (Trait.WHITE, Trait.BLUE, Trait.BLACK, Trait.RED, Trait.GREEN)
_STEPS = (
    Step.UPKEEP, Step.DRAW, Step.FIRST_MAIN, Step.COMBAT, Step.ATTACKERS, Step.BLOCKERS,
    Step.SECOND_MAIN, Step.END,
)  # fmt: skip
SHOWN_TRAITS = union(
    CARD_TYPES, COLOR_TRAITS, Trait.FLYING, Trait.REACH, Trait.FIRST_STRIKE, Trait.DOUBLE_STRIKE,
    Trait.DEATHTOUCH, Trait.LIFELINK, Trait.VIGILANCE, Trait.TRAMPLE, Trait.HASTE, Trait.MENACE,
    Trait.DEFENDER, Trait.HEXPROOF, Trait.INDESTRUCTIBLE,
)  # fmt: skip
"""Those that anyone who looks at a permanent can tell."""
_TRAITS = [trait.value for trait in Trait]
_ADJUSTING = Ability(
    Kind.ACTIVATED,
    (
        Effect(Op.MODIFY),
        *(Effect(Op.MODIFY, traits=trait) for trait in _TRAITS),
        *(Effect(Op.MODIFY, lost_traits=trait) for trait in _TRAITS),
    ),
)
"""The effects that a modifier needs to change a size, or to give or take away any one trait."""
_ADJUSTMENTS = "#adjustments"


@dataclass(frozen=True)
class Token:
    """A creature token with no ability but keywords."""

    name: str
    power: int
    toughness: int
    keywords: Sequence[str] = ()
    colors: str = ""

    @property
    def definition(self) -> Definition:
        if strange := set(self.colors.upper()) - set(COLORS):
            raise DraftbotError(
                f'{self.name}: "{min(strange)}" is no colour. Use W, U, B, R and G.'
            )
        keywords = (member_named(word, [*Trait], "keyword") for word in self.keywords)
        colors = (_COLOR_TRAITS[COLORS.index(color)] for color in self.colors.upper())
        traits, subtypes = union(Trait.CREATURE, *keywords, *colors), tuple(self.name.split())
        power, toughness = (_checked(n, self.name) for n in (self.power, self.toughness))
        return Definition(self.name, traits, subtypes, power=power, toughness=toughness)


@dataclass(frozen=True)
class Permanent:
    card: str | Token | Definition
    """A card's name, or that of a token which one of the cards makes."""
    _: KW_ONLY
    tapped: bool | None = None
    """By default only an attacker without vigilance is."""
    sick: bool = False
    damage: int = 0
    counters: Mapping[str, int] | None = None
    """By default those that it enters with."""
    power: int | None = None
    """If this is not what the position gives it, the difference lasts until the end of the turn."""
    toughness: int | None = None
    token: bool = False
    """With a card's name, it is a copy of that card."""
    face_down: bool = False
    transformed: bool = False
    attacking: bool | str = False
    """The player, or else the planeswalker or battle with this `label` or name."""
    blocking: str | None = None
    """Like `attached_to`, the `label` of another permanent, or its name."""
    attached_to: str | None = None
    label: str | None = None
    blocked: bool = False
    """An attacker stays blocked after its blockers have left."""
    borrowed: bool = False
    """The other player owns it."""
    traits: int | None = None
    """A mask of `Trait`. Until the end of the turn it has these, and no other of `SHOWN_TRAITS`."""


@dataclass(frozen=True)
class PlayerState:
    """A number in place of a list is so many unknown cards."""

    battlefield: Sequence[str | Token | Permanent] = ()
    hand: Sequence[str] | int = ()
    _: KW_ONLY
    life: int = STARTING_LIFE
    library: Sequence[str] | int = 20
    """From the top."""
    graveyard: Sequence[str] | int = ()
    exile: Sequence[str] | int = ()
    lands_played: int = 0
    counters: Mapping[str, int] = field(default_factory=dict)

    @property
    def permanents(self) -> list[Permanent]:
        return [p if isinstance(p, Permanent) else Permanent(p) for p in _listed(self.battlefield)]

    @property
    def cards(self) -> list[tuple[Zone, str]]:
        """Those off the battlefield, in the order that the engine keeps them."""
        held = {Zone.HAND: self.hand, Zone.GRAVEYARD: self.graveyard, Zone.EXILE: self.exile}
        library = [(Zone.LIBRARY, name) for name in reversed(_listed(self.library))]
        return [*library, *((zone, name) for zone in held for name in _listed(held[zone]))]


def _listed(cards: Sequence[Any] | int) -> list[Any]:
    if isinstance(cards, int):
        return [UNKNOWN] * _checked(cards, "a number of cards", 0)
    return [cards] if isinstance(cards, str) else list(cards)


def _checked(
    number: int, what: str, least: int = -_LARGEST_NUMBER, most: int = _LARGEST_NUMBER
) -> int:
    if not isinstance(number, int | np.integer) or not least <= number <= most:
        raise DraftbotError(f"{what}: give a whole number from {least} to {most}.")
    return int(number)


def words_for(member: IntEnum) -> str:
    return member.name.lower().replace("_", " ")


def member_named(name: str | Member, members: Sequence[Member], kind: str) -> Member:
    by_words = {words_for(member): member for member in members}
    words = words_for(name) if isinstance(name, IntEnum) else name.lower().replace("_", " ")
    if words not in by_words:
        raise DraftbotError(f'"{words}" is no {kind} here. Choose from: {", ".join(by_words)}.')
    return by_words[words]


def _counter_named(name: str) -> Counter:
    """The engine keeps all counters that have no rules of their own as one kind."""
    kinds = {COUNTER_NAMES.get(kind, words_for(kind)): kind for kind in Counter}
    return kinds.get(name.lower(), Counter.OTHER)


def link(cards: Mapping[str, Definition]) -> LinkedCards:
    """A table that any number of layouts can share."""
    return LinkedCards({**cards, _ADJUSTMENTS: Definition(_ADJUSTMENTS, abilities=(_ADJUSTING,))})


def _tokens_of(abilities: Sequence[Ability]) -> Iterator[Definition]:
    for ability in abilities:
        yield from _tokens_of(ability.modes)
        yield from _tokens_of(ability.face.abilities if ability.face else ())
        for effect in ability.effects:
            yield from _tokens_of([effect.ability] if effect.ability else ())
            if effect.token:
                yield effect.token
                yield from _tokens_of(effect.token.abilities)


def tokens_of(card: Definition) -> list[Definition]:
    return [token for face in (card, card.back) if face for token in _tokens_of(face.abilities)]


def tokens_named(name: str, cards: Mapping[str, Definition]) -> list[Definition]:
    """The different tokens of this name that the cards make."""
    made = (token for card in cards.values() for token in tokens_of(card))
    return list(dict.fromkeys(token for token in made if token.label.lower() == name.lower()))


def _definition_of(
    permanent: Permanent, cards: Mapping[str, Definition]
) -> tuple[Definition, bool]:
    """And whether it is a token."""
    card = permanent.card
    if not isinstance(card, str):
        return card.definition if isinstance(card, Token) else card, True
    if card in cards:
        return cards[card], permanent.token
    found = tokens_named(card, cards)
    if not found:
        raise UnknownCardError(f'no card or token "{card}".')
    sized = [t for t in found if (t.power, t.toughness) == (permanent.power, permanent.toughness)]
    if len(found := sized or found) > 1:
        sizes = ", ".join(f"{token.power}/{token.toughness}" for token in found)
        raise DraftbotError(
            f'several tokens are called "{card}": {sizes}. Give its power and toughness, or a Token.'
        )
    return found[0], True


class Layout:
    """The players' cards as a table for the engine, and how to put them into a game record.

    The engine's turn tells whose it is, so it is `turns_ahead` of the one given.
    """

    def __init__(
        self,
        cards: Mapping[str, Definition],
        players: Sequence[PlayerState],
        turn: int,
        active: int,
        step: str | Step = Step.FIRST_MAIN,
        linked: LinkedCards | None = None,
    ) -> None:
        """`linked` is a table from `link`, in which each of the players' cards has its name."""
        known = {**cards, UNKNOWN: Definition(UNKNOWN)}
        if active not in (YOU, OPPONENT):
            raise DraftbotError("the active player is 0 for you, or 1 for the opponent.")
        for player in players:
            if (count := len(player.cards) + len(player.permanents)) > MOST_CARDS:
                raise DraftbotError(f"a player has {count} cards, where the limit is {MOST_CARDS}.")
        self._players, self._active = players, active
        self._turn, self._step = (
            _checked(turn, "turn", 1, MOST_TURNS),
            member_named(step, _STEPS, "step"),
        )
        self.turns_ahead = (turn + 1 + active) % 2
        self._held = [(seat, *card) for seat, player in enumerate(players) for card in player.cards]
        if missing := [name for *_, name in self._held if name not in known]:
            raise UnknownCardError(f'no card "{missing[0]}".')
        self._placed = [
            (seat, permanent, *_definition_of(permanent, known))
            for seat, player in enumerate(players)
            for permanent in player.permanents
        ]
        used = {name: known[name] for *_, name in self._held}
        self._keys = [str(p[1].card) if linked else f"#{at}" for at, p in enumerate(self._placed)]
        placed = {key: item[2] for key, item in zip(self._keys, self._placed, strict=True)}
        self.cards = linked or link(used | placed)
        self.labels: dict[int, str] = {}

    def new_game(self, seed: int) -> Records:
        """A batch of one."""
        # The rules run as plain Python here, where small integers would overflow.
        games = new_records(Game, 1).view(np.recarray)
        wide = widened(games)
        self.place(wide[0], widened(self.cards.table)[0], seed)
        games[:] = wide
        return games

    def place(self, game: Game, table: Table, seed: int) -> list[int]:
        """Gives each permanent's object, yours first. The game has yet to run on to a decision."""
        self.put(game, table, seed)
        self.adjust()
        self._start_in(self._step, self._turn)
        return [*self._permanents]

    def put(self, game: Game, table: Table, seed: int) -> None:
        """The first part of `place`: the cards, before any is given its stated size or traits."""
        self._game, self._table, self.labels, placed = game, table, {}, self._placed
        opening.clear(game, table, seed, False)
        game.turn, game.active = self._turn + self.turns_ahead, self._active
        for seat, zone, name in self._held:
            index = self._new_card(seat, self.cards.index[name])
            if zone != Zone.LIBRARY:
                zones.move(game, table, index, zone)
                game.trigger_count = 0
        places = {}
        # Every card's object comes before every token's.
        for at in sorted(range(len(placed)), key=lambda at: placed[at][3]):
            make = self._new_token if placed[at][3] else self._new_card
            places[at] = make(
                placed[at][0] ^ placed[at][1].borrowed, self.cards.index[self._keys[at]]
            )
        self._permanents = {places[at]: item[1] for at, item in enumerate(placed)}
        for index, permanent in self._permanents.items():
            self._enter(index, permanent)
        for index, permanent in self._permanents.items():
            self._relate(index, permanent)
        for seat, player in enumerate(self._players):
            game.players[seat].life = _checked(player.life, "life")
            game.players[seat].lands_played = _checked(player.lands_played, "lands played", 0)
            game.players[seat].has_kept = True
            self._put_counters(seat, player.counters)
        # Setting up has triggered nothing, so it has used up nothing either.
        for index in range(game.object_count):
            game.objects[index].used_this_turn = game.objects[index].used_ever = 0

    def _new_card(self, seat: int, card: int) -> int:
        opening.add_to_library(self._game, self._table, seat, card)
        return int(self._game.object_count) - 1

    def _new_token(self, seat: int, card: int) -> int:
        return int(zones.new_token(self._game, self._table, card, seat))

    def _name(self, index: int) -> str:
        return self.cards.definitions[self._game.objects[index].printed].label

    def _enter(self, index: int, permanent: Permanent) -> None:
        obj, name = self._game.objects[index], self._name(index)
        flags = EffectFlag.FACE_DOWN * permanent.face_down
        flags |= EffectFlag.TRANSFORMED * permanent.transformed
        zones.enter(self._game, self._table, index, obj.owner ^ permanent.borrowed, flags)
        self._game.trigger_count = 0
        if not obj.traits & PERMANENT_TYPES:
            raise DraftbotError(f"{name} is not a permanent, so it cannot be on the battlefield.")
        obj.status &= ~(Status.TAPPED | (0 if permanent.sick else Status.SICK | Status.NEW))
        obj.damage = _checked(permanent.damage, f"damage on {name}", 0)
        obj.status |= Status.DAMAGED * bool(obj.damage)
        if permanent.counters is not None:
            for kind, count in enumerate(obj.counters):
                if count:
                    zones.change_counters(self._game, obj, kind, -count)
            self._put_counters(index, permanent.counters)
        if permanent.label is not None:
            if permanent.label in self.labels.values():
                raise DraftbotError(f'two permanents have the label "{permanent.label}".')
            self.labels[index] = permanent.label

    def _put_counters(self, index: int, counters: Mapping[str, int]) -> None:
        for name, count in counters.items():
            change = _checked(count, f"{name} counters", 0)
            zones.change_counters(
                self._game, self._game.objects[index], _counter_named(name), change
            )
            zones.single_out(self._game, index)

    def _find(self, name: str) -> int:
        found = [index for index, label in self.labels.items() if label == name] or [
            index for index in self._permanents if self._name(index).lower() == name.lower()
        ]
        if len(found) > 1:
            raise DraftbotError(f'several permanents are called "{name}". Give one a label.')
        if not found:
            raise DraftbotError(f'no permanent is called "{name}".')
        return found[0]

    def _relate(self, index: int, permanent: Permanent) -> None:
        game, name = self._game, self._name(index)
        obj = game.objects[index]
        if permanent.attached_to is not None:
            attach(game, index, self._find(permanent.attached_to))
        elif obj.traits & Trait.AURA:
            raise DraftbotError(f"{name} is an Aura, so say what it is attached to.")
        if permanent.attacking:
            if obj.controller != game.active:
                raise DraftbotError(f"{name} cannot attack in the other player's turn.")
            obj.status |= Status.ATTACKING | Status.ATTACKED | Status.DECIDED
            obj.status |= Status.BLOCKED * permanent.blocked
            target = permanent.attacking
            obj.foe = self._find(target) if isinstance(target, str) else 1 - game.active
        if permanent.blocking is not None:
            obj.foe = foe = self._find(permanent.blocking)
            if obj.controller == game.active or not self._permanents[foe].attacking:
                raise DraftbotError(f"{name} can block only a creature that attacks its player.")
            obj.status |= Status.BLOCKING | Status.DECIDED
            game.objects[foe].status |= Status.BLOCKED
        if obj.foe != NOTHING or (permanent.power, permanent.toughness) != (None, None):
            zones.single_out(game, index)

    @property
    def blank_ability(self) -> int:
        """One that no card has, and that has no targets."""
        return self._table.cards[self.cards.index[_ADJUSTMENTS]].first_ability

    @property
    def adjustments(self) -> range:
        """The effects of the modifiers that `adjust` adds."""
        ability = self._table.abilities[self.blank_ability]
        return range(ability.first_effect, ability.end_effect)

    def adjust(self) -> None:
        """Make up the difference between what each permanent is, and what it is stated to be."""
        game, count = self._game, self._game.modifier_count
        for index, permanent in self._permanents.items():
            game.objects[index].status |= Status.TAPPED * bool(permanent.tapped)
        refresh(game, self._table)
        for index, permanent in self._permanents.items():
            obj = game.objects[index]
            if permanent.tapped is None and permanent.attacking:
                obj.status |= Status.TAPPED * (not obj.traits & Trait.VIGILANCE)
                count = NOTHING
            if permanent.traits is not None:
                self._adjust_traits(index, permanent.traits)
        if game.modifier_count != count:
            refresh(game, self._table)
        count = game.modifier_count
        for index, permanent in self._permanents.items():
            obj, name = game.objects[index], self._name(index)
            power, toughness = (
                0 if wanted is None else _checked(wanted, f"the size of {name}") - has
                for wanted, has in (
                    (permanent.power, obj.power),
                    (permanent.toughness, obj.toughness),
                )
            )
            if power or toughness:
                add_modifier(game, index, self.adjustments[0], power, toughness, game.turn)
        if game.modifier_count != count:
            refresh(game, self._table)

    def _adjust_traits(self, index: int, wanted: int) -> None:
        game, has = self._game, int(self._game.objects[index].traits)
        changes = (wanted & ~has) | (has & SHOWN_TRAITS & ~wanted) << len(_TRAITS)
        for bit in range(changes.bit_length()):
            if changes >> bit & 1:
                zones.single_out(game, index)
                add_modifier(game, index, self.adjustments[1 + bit], 0, 0, game.turn)

    def _start_in(self, step: Step, turn: int) -> None:
        """The step has begun, and its triggers are over. Attacks and blocks not given are asked for."""
        game, permanents = self._game, self._permanents.values()
        attacks = any(permanent.attacking for permanent in permanents)
        blocks = any(permanent.blocking is not None for permanent in permanents)
        if attacks and step not in (Step.ATTACKERS, Step.BLOCKERS):
            raise DraftbotError("creatures attack only in the steps attackers and blockers.")
        if step == Step.BLOCKERS and not attacks:
            raise DraftbotError("the step blockers needs a creature that is attacking.")
        if blocks and step != Step.BLOCKERS:
            raise DraftbotError("creatures block only in the step blockers.")
        # Nobody draws in a game's first turn.
        game.step = Step.DRAW if (turn, step) == (1, Step.UPKEEP) else step
        game.step_is_set_up = {Step.ATTACKERS: attacks, Step.BLOCKERS: blocks}.get(step, True)
        game.trigger_count, game.turn_start, game.stale = 0, game.log_size, True
