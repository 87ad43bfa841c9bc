"""Invented cards from one line of text, and a table to play them on."""

import re
from functools import cache

import numpy as np

from draftbot.cards.card import Card, Face
from draftbot.cards.mana import BASIC_LANDS
from draftbot.engine_kit.records import new_records
from draftbot.games.magic.engine import opening, zones
from draftbot.games.magic.game import Magic
from draftbot.games.magic.linking import LinkedCards
from draftbot.games.magic.parser.cards import compile_card
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.vocabulary import Decision, Kind, Status, Step, Zone

YOU, THEM = "you", "them"
FILLER = "Boulder | {9} | 1/1"


def _face(spec):
    name, cost, kind, *text = (part.strip() for part in spec.split("|"))
    size = re.fullmatch(r"(?:(.+) )?(\d+)/(\d+)", kind)
    loyalty = re.fullmatch(r"(Planeswalker|Battle — Siege) (\d+)", kind)
    type_line = size[1] or "Creature — Gnome" if size else loyalty[1] if loyalty else kind
    power, toughness = size.groups()[1:] if size else ("", "")
    return Face(
        name,
        cost,
        type_line,
        power,
        toughness,
        loyalty[2] if loyalty else "",
        "\n".join(text).replace(" // ", " | "),
    )


@cache
def card(spec):
    """`Name | cost | type, size or both | line | line`; two faces are joined by ` //layout// `.

    In a line, ` // ` stands for a bar.
    """
    if spec in BASIC_LANDS.values():
        return card(f"{spec} | | Basic Land — {spec}")
    front, *rest = re.split(r" //(\w+)// ", spec)
    faces = tuple(map(_face, (front, *rest[1:])))
    return Card(faces[0].name, faces, layout=rest[0] if rest else "normal")


compiled = cache(lambda spec: compile_card(card(spec)))


class Table:
    """Your first main phase of turn 3. Whatever is not chosen for a player, they decline."""

    def __init__(
        self, mine=(), theirs=(), hand=(), their_hand=(), library=(), graveyard=(), life=(20, 20)
    ):
        libraries = [FILLER] * 9
        placed = [(0, Zone.LIBRARY, [*libraries, *reversed(library)]), (0, Zone.BATTLEFIELD, mine)]
        placed += [
            (0, Zone.HAND, hand),
            (0, Zone.GRAVEYARD, graveyard),
            (1, Zone.LIBRARY, libraries),
        ]
        placed += [(1, Zone.BATTLEFIELD, theirs), (1, Zone.HAND, their_hand)]
        # A free instant that is never cast makes the engine stop wherever a test wants to look.
        placed += [(0, Zone.HAND, ["Pause | {0} | Instant | You gain 1 life."])]
        self.cards = LinkedCards(
            {spec: compiled(spec).definition for *_, specs in placed for spec in specs}
        )
        self.magic, self.games = Magic(self.cards), new_records(Game, 1).view(np.recarray)
        game, table = self.games[0], self.cards.table.view(np.recarray)[0]
        self.game = game
        opening.clear(game, table, 1, False)
        for seat, zone, specs in placed:
            for spec in specs:
                opening.add_to_library(game, table, seat, self.cards.index[spec])
                index = game.object_count - 1
                if zone == Zone.BATTLEFIELD:
                    zones.enter(game, table, index, seat, 0)
                    game.objects[index].status &= ~(Status.SICK | Status.NEW | Status.TAPPED)
                elif zone != Zone.LIBRARY:
                    zones.move(game, table, index, zone)
        game.players[0].life, game.players[1].life = life
        game.turn, game.step, game.step_is_set_up, game.stale = 3, Step.FIRST_MAIN, True, True
        game.trigger_count, game.turn_start = 0, game.log_size
        self._take(0)

    def _take(self, action):
        self.magic.step(self.games, np.array([action]))

    def name_of(self, index):
        if index == NOTHING:
            return None
        return (
            (YOU, THEM)[index]
            if index < 2
            else self.cards.definitions[self.game.objects[index].card].label
        )

    @property
    def options(self):
        return [
            self.name_of(option.object_id) for option in self.game.options[: self.game.option_count]
        ]

    def choose(self, *names):
        for name in names:
            self._take(self.options.index(name))
        return self

    def play(self, name, *choices, way=0):
        """Cast or activate, making these choices unless they were the only ones possible."""
        while (
            name not in self.options
            and self.game.decision == Decision.PRIORITY
            and self.game.stack_size
        ):
            self._take(0)
        self._take([at for at, option in enumerate(self.options) if option == name][way])
        for choice in choices:
            if self.game.decision != Decision.PRIORITY:
                self.choose(choice)
        return self

    def resolve(self, *choices):
        choices = list(choices)
        while self.game.stack_size and not self.game.ending:
            self.choose(
                choices.pop(0)
            ) if choices and self.game.decision != Decision.PRIORITY else self._take(0)
        return self

    def cast(self, name, *choices, way=0):
        return self.play(name, way=way).resolve(*choices)

    def until(self, step, turn=3, attackers=(), blocks=None):
        while not self.game.ending and (
            (self.game.turn, self.game.step) < (turn, step)
            or self.game.decision != Decision.PRIORITY
            or self.game.stack_size
        ):
            asked = self.name_of(self.game.deciding_for)
            if self.game.decision == Decision.ATTACK and asked in attackers:
                self._take(self.game.option_count - 1)
            elif self.game.decision == Decision.BLOCK and (blocks or {}).get(asked) in self.options:
                self.choose(blocks.get(asked) if blocks else None)
            else:
                self._take(0)
        return self

    def attack(self, *attackers, blocks=None):
        return self.until(Step.SECOND_MAIN, attackers=attackers, blocks=blocks)

    def objects(self, seat, *zones):
        groups = (self.game.players[seat].zones[zone] for zone in zones)
        return [index for group in groups for index in group.members[: group.length]]

    def names(self, zone, seat=0):
        return sorted(
            name for name in map(self.name_of, self.objects(seat, zone)) if name != "Pause"
        )

    def board(self, seat=0):
        """Creatures with their sizes, and other permanents but plain lands."""
        shown = []
        for index in self.objects(seat, Zone.BATTLEFIELD):
            obj = self.game.objects[index]
            shown.append(
                self.name_of(index) + f" {obj.power}/{obj.toughness}" * bool(obj.toughness)
            )
        return sorted(shown)

    @property
    def life(self):
        return tuple(int(player.life) for player in self.game.players)

    def ways_to_cast(self, name):
        options = self.game.options[: self.game.option_count]
        casts = (
            o
            for o in options
            if self.name_of(o.object_id) == name
            and self.cards.abilities[o.ability].kind == Kind.CAST
        )
        return [int(option.cost) for option in casts]
