"""Invented cards from one line of text, and a table to play them on."""

import re
from functools import cache

from draftbot.cards.card import Card, Face
from draftbot.cards.mana import BASIC_LANDS
from draftbot.games.magic.parser.cards import compile_card
from draftbot.games.magic.position import PLAYERS, Position
from draftbot.games.magic.setting_up import PlayerState
from draftbot.games.magic.vocabulary import Zone

YOU, THEM = PLAYERS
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


class Table(Position):
    """Your first main phase of turn 3, with cards as lines of text. It stops at each of your windows."""

    def __init__(
        self, mine=(), theirs=(), hand=(), their_hand=(), library=(), graveyard=(), life=(20, 20)
    ):
        specs = (FILLER, *mine, *theirs, *hand, *their_hand, *library, *graveyard)
        rest = [FILLER] * 9
        super().__init__(
            {spec: compiled(spec).definition for spec in specs},
            PlayerState(mine, hand, library=[*library, *rest], graveyard=graveyard, life=life[0]),
            PlayerState(theirs, their_hand, library=rest, life=life[1]),
            full_control=[0],
        )

    @property
    def options(self):
        return [option.name for option in self.legal_options]

    choose = Position.take

    def names(self, zone, seat=0):
        return sorted(map(self.name_of, self.objects(seat, zone)))

    def board(self, seat=0):
        """Creatures with their sizes, and other permanents but plain lands."""
        shown = []
        for index in self.objects(seat, Zone.BATTLEFIELD):
            obj = self.game.objects[index]
            shown.append(
                self.name_of(index) + f" {obj.power}/{obj.toughness}" * bool(obj.toughness)
            )
        return sorted(shown)

    def ways_to_cast(self, name):
        return [o.cost for o in self.legal_options if o.name == name and o.text.startswith("Cast")]
