"""Games that a test steers phase by phase, with what Arena offers the player at each point."""

import json

from draftbot.advisor.resolver import Resolver
from draftbot.arena.card_database import ArenaDatabase
from draftbot.study.game_review.review import review_game
from draftbot.study.games import games, open_game
from tests import invented
from tests.datasets.game_logs import DECK, IDS, Match, annotation

_EXTRA = [
    invented.scryfall_card("Odd Relic", "{1}", "Artifact", "Wibble the next three frobs."),
    invented.scryfall_card("Stout Wall", "{1}{G}", "Creature — Wall", "Reach", toughness="5"),
    invented.scryfall_card("Sly Fox", "{1}{G}", "Creature — Fox", "Flash"),
]
EXTRA_IDS = {card["name"]: 910_000 + at for at, card in enumerate(_EXTRA)}
CARDS = [*invented.set_cards(), *(card | {"arena_id": EXTRA_IDS[card["name"]]} for card in _EXTRA)]
_FACTS = {card["arena_id"]: card for card in CARDS}
_ABILITIES = {"Flying": 8, "Reach": 13}


def write_cards(path):
    path.write_text(json.dumps([card | {"oracle_id": str(card["arena_id"])} for card in CARDS]))
    return path


class Played(Match):
    """`hand` is the first seven and `draws` come next; the usual deck fills up the forty."""

    def __init__(self, hand, draws=(), **options):
        deck = [*hand, *draws, *DECK[len(hand) + len(draws) :]]
        self.phase = ("", "")
        super().__init__(deck, ids=IDS | EXTRA_IDS, **options)

    def _object(self, id, zone):
        facts, shown = _FACTS.get(self.cards[id][0], {}), super()._object(id, zone)
        own = {key: {"value": int(facts[key])} for key in ("power", "toughness") if key in facts}
        if facts.get("type_line") == "Artifact":
            own["cardTypes"] = ["CardType_Artifact"]
        if ability := _ABILITIES.get(facts.get("oracle_text")):
            own["uniqueAbilities"] = [{"grpId": ability}]
        return shown | own

    def state(self, *given, **more):
        turn = {"turnNumber": self.turn, "activePlayer": self.active}
        turn |= (
            {"phase": f"Phase_{self.phase[0]}", "step": f"Step_{self.phase[1]}"}
            if self.phase[0]
            else {}
        )
        if turn.get("step") == "Step_":
            del turn["step"]
        return super().state(*given, turnInfo=turn, **more)

    def begin(self, mine=(), theirs=(), life=(20, 20), their_hand=0, on_play=True):
        """These are in play from the start. Gives their ids by name."""
        self.start(on_play).keep()
        self.life = {self.seat: life[0], self.other: life[1]}
        self.zones["Hand", self.other] = self.zones["Hand", self.other][:their_hand]
        self.placed = {}
        for seat, names in ((self.seat, mine), (self.other, theirs)):
            for name in names:
                self.placed[name] = self._new(self.ids[name], seat)
                self.zones["Battlefield", 0].append(self.placed[name])
        self.phase = ("Main1", "")
        return self.state([("Battlefield", 0), ("Hand", self.other)])

    def held(self, name):
        return next(
            id for id in self.zones["Hand", self.seat] if self.cards[id][0] == self.ids[name]
        )

    def pass_turn(self, lands=(), castable=()):
        """Arena offers these in the second main phase, and the player passes."""
        actions = [{"actionType": "ActionType_Play", "instanceId": self.held(n)} for n in lands]
        for name in castable:
            cost = _FACTS[self.ids[name]]["mana_cost"]
            value = sum(int(part) if part.isdigit() else 1 for part in cost[1:-1].split("}{"))
            actions.append(
                {
                    "actionType": "ActionType_Cast",
                    "instanceId": self.held(name),
                    "autoTapSolution": {},
                }
                | {"manaCost": [{"color": ["ManaColor_Generic"], "count": value}]}
            )
        self.phase = ("Main2", "")
        self.state(requests=[{"actionsAvailableReq": {"actions": actions}}])
        self.phase = ("Beginning", "Upkeep")
        self.next_turn()
        self.phase = ("Main1", "")
        return self.state()

    def offer_attack(self, *names):
        self.phase = ("Combat", "DeclareAttack")
        able = [{"attackerInstanceId": self.placed[name]} for name in names]
        return self.state(requests=[{"declareAttackersReq": {"qualifiedAttackers": able}}])

    def attack(self, *names):
        self.phase = ("Combat", "DeclareAttack")
        fields = {
            "attackState": "AttackState_Attacking",
            "attackInfo": {"targetId": 3 - self.active},
        }
        for name in names:
            self.marks[self.placed[name]] = fields | {"isTapped": True}
        return self.state([("Battlefield", 0)])

    def offer_blocks(self, legal):
        """The attackers that each creature may block."""
        self.phase = ("Combat", "DeclareBlock")
        blockers = [
            {
                "blockerInstanceId": self.placed[name],
                "attackerInstanceIds": [*map(self.placed.get, foes)],
            }
            for name, foes in legal.items()
        ]
        return self.state(requests=[{"declareBlockersReq": {"blockers": blockers}}])

    def block(self, blocker, attacker):
        foe = {"attackerIds": [self.placed[attacker]]}
        return self.mark(self.placed[blocker], blockState="BlockState_Blocking", blockInfo=foe)

    def hit(self, source, damage):
        victim, self.phase = 3 - self.active, ("Combat", "CombatDamage")
        self.life[victim] -= damage
        notes = [
            annotation("DamageDealt", self.placed[source], [victim], damage=damage, type=1),
            annotation("ModifiedLife", self.placed[source], [victim], life=-damage),
        ]
        return self.state(notes=notes)


def reviewed(match, folder, quick=True):
    log = folder / "game.log"
    log.write_text(match.text)
    cards = folder / "cards.json"
    resolver = Resolver(
        ArenaDatabase.find, card_files=[cards if cards.exists() else write_cards(cards)]
    )
    (game,) = games(resolver, [log]).games
    return review_game(resolver, open_game(resolver, game.id, [log]), quick)
