"""Invented cards, and an Arena that does with them just what a test says."""

from dataclasses import replace
from itertools import count

from draftbot.datasets.arena_games import events
from draftbot.datasets.arena_games.game import LoggedGame, Step
from draftbot.datasets.arena_games.states import Annotation, GameObject, GameState, Player, TurnInfo
from tests.invented import scryfall_card

FLYING, TRAMPLE, UNKNOWN_ID = 8, 14, 999_999
_SPECS = [
    ("Pup", "Creature — Dog", ""),
    ("Ox", "Creature — Ox", "", 4, 4),
    ("Ram", "Creature — Goat", "Trample", 5, 5),
    ("Bard", "Creature — Gnome", "When this creature enters, you gain 3 life."),
    ("Mourner", "Creature — Gnome", "When this creature dies, you gain life equal to its power."),
    ("Lookout", "Creature — Gnome", "Whenever this creature attacks, draw a card."),
    ("Riser", "Creature — Gnome", "At the beginning of your upkeep, you gain 1 life."),
    ("Riddle", "Creature — Gnome", "Gnomes you control are inside out."),
    ("Zap", "Instant", "Zap deals 3 damage to any target."),
    ("Surge", "Instant", "Kicker {2}\nSurge deals 1 damage to any target. If this spell was kicked, "
     "it deals 4 damage instead."),
    ("Fork", "Instant", "Choose one —\n• You gain 4 life.\n"
     "• Target creature gains flying until end of turn."),
    ("Flood", "Sorcery", "You gain X life."),
    ("Tithe", "Sorcery", "Each opponent sacrifices a creature."),
    ("Fumble", "Sorcery", "Discard a card at random."),
    ("Peek", "Instant", "Scry 2."),
    ("Rummage", "Sorcery", "Reveal the top card of your library and put it into your hand. "
     "If it's a creature card, you gain 2 life."),
    ("Muster", "Sorcery", "Create two 1/1 white Bird creature tokens with flying."),
    ("Mirage", "Sorcery", "Create two 1/1 white Bird creature tokens. "
     "Sacrifice them at the beginning of the next end step."),
    ("Cage", "Enchantment", "When this enchantment enters, exile target creature an opponent controls "
     "until this enchantment leaves the battlefield."),
    ("Crush", "Instant", "Destroy target enchantment."),
    ("Veil", "Instant", "Target creature can't be blocked this turn."),
]  # fmt: skip
IDS = {spec[0]: 900_000 + at for at, spec in enumerate(_SPECS)}
CARDS = {
    name: scryfall_card(name, "{X}" if name == "Flood" else "{1}", kind, text, arena_id=IDS[name])
    | {"oracle_id": name}
    | dict(zip(("power", "toughness"), map(str, size), strict=False))
    for name, kind, text, *size in _SPECS
}
_SHARED = ("Battlefield", "Stack", "Exile")


class Arena:
    """Seat 1's first main phase. Changes gather until `send` reports them as one update."""

    def __init__(self):
        self._ids, self.game = count(100), LoggedGame("match", seat=1, is_limited=True)
        self.objects, self.zones, self.lasting, self.events = {}, {}, {}, []
        self.life, self.turn = {1: 20, 2: 20}, TurnInfo(3, 1, "Main1")
        self.last = None
        for seat in (1, 2):
            self.zones["Library", seat] = [next(self._ids) for _ in range(5)]
            self.zones["Hand", seat] = [next(self._ids) for _ in range(2)]

    def _state(self):
        players = {seat: Player(seat, seat, life) for seat, life in self.life.items()}
        zones = {place: tuple(ids) for place, ids in self.zones.items()}
        return GameState(
            len(self.game.steps), self.turn, players, zones, {**self.objects}, {**self.lasting}
        )

    def send(self, *more, follows_gap=False):
        """The first one only sets the scene."""
        after = self._state()
        happened = (*self.events, *more) if self.last else ()
        before = self.last or replace(after, objects={}, lasting={})
        self.game.steps.append(Step(before, after, happened, follows_gap=follows_gap))
        self.last, self.events = after, []

    def _list(self, id, zone, seat, on_top=False):
        ids = self.zones.setdefault((zone, 0 if zone in _SHARED else seat), [])
        ids.insert(0 if on_top or zone == "Stack" else len(ids), id)

    def remove(self, id):
        for ids in self.zones.values():
            if id in ids:
                ids.remove(id)
        return self.objects.pop(id, None)

    def _card(self, id, name, seat):
        card = CARDS.get(name, {"type_line": "Creature", "power": "2", "toughness": "2"})
        kind, _, subtype = card["type_line"].partition(" — ")
        number = IDS.get(name, UNKNOWN_ID)
        sizes = {key: int(card[key]) for key in ("power", "toughness") if key in card}
        abilities = (TRAMPLE,) if name == "Ram" else (number,)
        return GameObject(
            id, id, "Card", number, number, owner=seat, controller=seat, types=(kind,),
            subtypes=tuple(subtype.split()), abilities=abilities, **sizes,
        )  # fmt: skip

    def put(self, name, zone="Battlefield", seat=1, **fields):
        id = next(self._ids)
        self.objects[id] = self._card(id, name, seat)._replace(**fields)
        self._list(id, zone, seat)
        return id

    def change(self, id, **fields):
        self.objects[id] = self.objects[id]._replace(**fields)

    def note(self, kind, source, *affected, **numbers):
        numbers = {key: (value,) for key, value in numbers.items()}
        self.lasting[next(self._ids)] = Annotation((kind,), source, affected, numbers)

    def move(self, id, zone, why="Put", shown_as=None):
        """Returns its new id. A token that leaves is gone."""
        origin, seat = next(place for place, ids in self.zones.items() if id in ids)
        it, new = (
            self.remove(id),
            id if why == "Resolve" and zone == "Battlefield" else next(self._ids),
        )
        it = self._card(id, shown_as, seat) if shown_as else it
        seat = it.owner if it else seat
        if not it or it.kind != "Token":
            self._list(new, zone, seat)
            self.objects |= {new: it._replace(id=new, damage=0)} if it else {}
        self.events += [events.Renumbered(id, new)] * (new != id)
        self.events.append(events.Moved(new, id, id, origin, zone, why, owner=seat))
        return new

    def draw(self, seat=1, shown_as=None):
        return self.move(self.zones["Library", seat][0], "Hand", "Draw", shown_as)

    def gain(self, amount, seat=1):
        self.life[seat] += amount
        self.events.append(events.LifeChanged(0, seat, amount))

    def damage(self, source, target, amount):
        self.events.append(events.Damaged(source, target, amount, self.turn.phase == "Combat"))
        if target in self.life:
            self.gain(-amount, target)
        else:
            self.change(target, damage=self.objects[target].damage + amount)

    def token(self, maker, abilities=()):
        bird = {
            "types": ("Creature",),
            "subtypes": ("Bird",),
            "colors": "W",
            "power": 1,
            "toughness": 1,
        }
        id = self.put("Bird", kind="Token", source_card=IDS[maker], abilities=abilities, **bird)
        self.events.append(events.TokenCreated(0, id))
        return id

    def cast(self, name, *targets, seat=1, **option):
        if not self.last:
            self.send()
        id = self.move(self.zones["Hand", seat][0], "Stack", "CastSpell", shown_as=name)
        self.aim(id, *targets)
        if option:
            self.note("CastingTimeOption", id, id, **option)
        self.send(Annotation(("UserActionTaken",), seat, (id,), {"actionType": (1,)}))
        return id

    def aim(self, id, *targets):
        for at, target in enumerate(targets):
            self.note("TargetSpec", id, target, index=at + 1, abilityGrpId=self.objects[id].card)

    def trigger(self, source, name, *targets, is_delayed=False):
        id = next(self._ids)
        self.objects[id] = GameObject(
            id, id, "Ability", IDS[name] + 500 * is_delayed, owner=1, controller=1, parent=source
        )
        self._list(id, "Stack", 0)
        self.aim(id, *targets)
        self.events.append(events.AbilityCreated(source, id))
        return id

    def enter(self, id):
        self.events += [events.Resolving(id, 0), events.Resolved(id, 0)]
        return self.move(id, "Battlefield", "Resolve")

    def resolve(self, id):
        """Ends the resolution of an instant, a sorcery or an ability, with the changes so far."""
        self.events = [events.Resolving(id, 0), *self.events, events.Resolved(id, 0)]
        if self.objects[id].kind == "Ability":
            self.remove(id)
        else:
            self.move(id, "Graveyard", "Resolve")
        self.send()

    def begin(self, phase, step="", turn=3):
        self.turn = TurnInfo(turn, 2 - turn % 2, phase, step)

    def attack(self, attacker, *blockers):
        """Up to the start of the combat damage step."""
        self.begin("Combat", "DeclareAttack")
        self.send()
        self.change(attacker, attack_state="Attacking", attack_target=2, is_tapped=True)
        self.send()
        self.begin("Combat", "DeclareBlock")
        self.send()
        self.change(attacker, block_state="Blocked" if blockers else "Unblocked")
        for blocker in blockers:
            self.change(blocker, block_state="Blocking", blocking=(attacker,))
        self.send()
        self.begin("Combat", "CombatDamage")
