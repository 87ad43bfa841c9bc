"""An Arena that plays invented games as a test tells it to, writes their log, and knows the truth."""

import json
import random
from collections import Counter
from copy import deepcopy
from itertools import count

from tests import invented
from tests.datasets import logs

EVENT = f"PremierDraft_{invented.SET}_20260301"
OPPONENT, OPPONENT_ID = "Quillon the Unready", "QUILLON0ACCOUNT0ID"
ISLAND = 999_001
"""In art that no table has."""
IDS = logs.IDS | {"Island": ISLAND}
SPELLS = [name for name in invented.NAMES if name.startswith(("Mossy", "Misty"))]
DECK = [*SPELLS * 2, *["Forest"] * 16]
SUMMARY = (
    "[Message summarized because one or more GameStateMessages exceeded the 50 GameObject or 50 "
    "Annotation limit.]\n::: GameStateMessage\n:: GameObject Count = 59\n"
)
_COLORS = dict(zip("WUBRG", ("White", "Blue", "Black", "Red", "Green"), strict=True))
_FACTS = {card["arena_id"]: card for card in invented.set_cards() if "type_line" in card}
_FACTS[ISLAND] = invented.scryfall_card("Island", "", "Basic Land — Island")
_SHARED = {"Stack": 27, "Battlefield": 28, "Exile": 29}
_OWNED = {"Hand": 27, "Library": 28, "Graveyard": 29}


def _detail(key, value):
    if isinstance(value, str):
        return {"key": key, "valueString": [value]}
    return {"key": key, "valueInt32": value if isinstance(value, list) else [value]}


def annotation(kind, source=0, affected=(), **details):
    fields = {"type": [f"AnnotationType_{kind}"], "affectedIds": [*affected]}
    return fields | {"affectorId": source, "details": [_detail(*pair) for pair in details.items()]}


class Match:
    """Cards are names or Arena ids. The first seven of `deck` are the first hand."""

    def __init__(
        self, deck=DECK, match="m1", seat=1, event=EVENT, sideboard=(), best_of=1, ids=IDS
    ):
        self.seat, self.other, self.match, self.event = seat, 3 - seat, match, event
        self.ids, self.best_of, self.text, self.results = ids, best_of, "", []
        self.deck, self.sideboard = self._ids(deck), self._ids(sideboard)
        self.minute, self.loses_next = 0, False
        self._room("Playing")
        self._connect()

    def _ids(self, cards):
        return [self.ids.get(card, card) for card in cards]

    def _write(self, label, fields):
        header = f"{logs.LOGGER}3/14/2026 1:{self.minute:02}:00 PM: Match to OURACCOUNT: {label}\n"
        self.text += header + (json.dumps(fields) + "\n" if fields else SUMMARY)

    def send(self, *messages):
        fields = {"transactionId": "t", "greToClientEvent": {"greToClientMessages": messages}}
        self._write("GreToClientEvent", None if self.loses_next else fields)
        self.loses_next = False

    def _room(self, state, **more):
        people = {self.seat: ("OURACCOUNT", logs.PLAYER), self.other: (OPPONENT_ID, OPPONENT)}
        players = [
            {
                "userId": id,
                "playerName": name,
                "systemSeatId": at,
                "teamId": at,
                "eventId": self.event,
            }
            for at, (id, name) in sorted(people.items())
        ]
        room = {"gameRoomConfig": {"matchId": self.match, "reservedPlayers": players}}
        room |= {"stateType": f"MatchGameRoomStateType_{state}", **more}
        self._write("RoomEvent", {"matchGameRoomStateChangedEvent": {"gameRoomInfo": room}})

    def _connect(self):
        deck = {"deckCards": self.deck, "sideboardCards": self.sideboard}
        self.send({"systemSeatIds": [self.seat], "connectResp": {"deckMessage": deck}})

    def _zone_id(self, zone, seat):
        return _SHARED.get(zone) or _OWNED[zone] + 4 * seat

    def _object(self, id, zone):
        card, owner = self.cards[id]
        facts = _FACTS.get(card, {"type_line": "Creature", "mana_cost": ""})
        types, _, subtypes = facts["type_line"].partition(" — ")
        *supertypes, kind = types.split()
        return {
            "instanceId": id, "grpId": card, "type": "GameObjectType_Card", "zoneId": zone,
            "ownerSeatId": owner, "controllerSeatId": owner, "cardTypes": [f"CardType_{kind}"],
            "superTypes": [f"SuperType_{word}" for word in supertypes],
            "subtypes": [f"SubType_{word}" for word in subtypes.split()],
            "color": [f"CardColor_{name}" for c, name in _COLORS.items() if c in facts["mana_cost"]],
        } | self.marks.get(id, {})  # fmt: skip

    def state(self, zones=(), shown=(), notes=(), is_full=False, requests=(), **more):
        """Lists these zones, each with the cards that the player can see in it."""
        listed, objects = (
            [],
            [self._object(id, self._zone_id("Library", self.seat)) for id in shown],
        )
        for zone, seat in self.zones if is_full else zones:
            number, ids = self._zone_id(zone, seat), self.zones[zone, seat]
            owner = {"ownerSeatId": seat} if seat else {}
            listed.append(
                {"zoneId": number, "type": f"ZoneType_{zone}", "objectInstanceIds": ids} | owner
            )
            if zone != "Library" and (zone, seat) != ("Hand", self.other):
                objects += [self._object(id, number) for id in ids]
        players = [
            {"systemSeatNumber": at, "teamId": at, "lifeTotal": self.life[at]}
            | ({"mulliganCount": self.mulligans} if at == self.seat else {})
            for at in (1, 2)
        ]
        fields = {
            "type": f"GameStateType_{'Full' if is_full else 'Diff'}",
            "gameStateId": self.state_id + 1, "prevGameStateId": self.state_id,
            "turnInfo": {"turnNumber": self.turn, "activePlayer": self.active},
            "zones": listed, "gameObjects": objects, "players": players, "annotations": [*notes],
        } | ({"gameInfo": self._info()} if is_full else {}) | more  # fmt: skip
        self.state_id += 1
        asked = ({"gameStateId": self.state_id} | request for request in requests)
        self.send({"systemSeatIds": [self.seat], "gameStateMessage": fields}, *asked)
        return self

    def _info(self, stage="Play"):
        is_limited = "Draft" in self.event or "Sealed" in self.event
        condition = "SingleElimination" if self.best_of == 1 else "Best2of3"
        return {
            "matchID": self.match, "gameNumber": self.number, "stage": f"GameStage_{stage}",
            "superFormat": f"SuperFormat_{'Limited' if is_limited else 'Constructed'}",
            "matchWinCondition": f"MatchWinCondition_{condition}", "results": self.results,
        }  # fmt: skip

    def start(self, on_play=True):
        self.number, self._new_ids = len(self.results) + 1, count(100)
        self.state_id = self.turn = self.mulligans = 0
        self.active, self.life = self.seat if on_play else self.other, {1: 20, 2: 20}
        self.cards, self.marks = {}, {}
        self.zones = {(zone, 0): [] for zone in _SHARED}
        self.zones |= {(zone, seat): [] for zone in _OWNED for seat in (1, 2)}
        for seat, cards in ((self.seat, self.deck), (self.other, [0] * 40)):
            self.zones["Library", seat] = [self._new(card, seat) for card in cards]
        self.state(is_full=True)
        self._deal(self.other)
        return self._offer_seven()

    def _new(self, card, seat):
        self.cards[id := next(self._new_ids)] = card, seat
        return id

    def _deal(self, seat):
        library = self.zones["Library", seat] + self.zones["Hand", seat]
        self.zones["Hand", seat], self.zones["Library", seat] = library[:7], library[7:]

    def _offer_seven(self):
        self._deal(self.seat)
        zones = [(zone, seat) for zone in ("Hand", "Library") for seat in (1, 2)]
        return self.state(zones, requests=[{"mulliganReq": {"mulliganCount": self.mulligans}}])

    def mulligan(self):
        """The next seven cards are dealt."""
        self.mulligans += 1
        for place in (("Hand", self.seat), ("Library", self.seat)):
            self.zones[place] = [self._new(*self.cards[id]) for id in self.zones[place]]
        return self._offer_seven()

    def keep(self):
        """The last cards of the hand go to the bottom, and the first turn begins."""
        for id in self.zones["Hand", self.seat][7 - self.mulligans :]:
            self.move(id, "Library", "Put")
        self.turn = 1
        return self.state()

    def next_turn(self):
        self.turn, self.active = self.turn + 1, 3 - self.active
        self.state(notes=[annotation("NewTurnStarted", self.active, [self.active])])
        return self.draw(self.active)

    def draw(self, seat=None):
        self.move(self.zones["Library", seat or self.seat][0], "Hand", "Draw")
        return self

    def move(self, id, zone, why, on_top=False):
        """Returns its new id."""
        origin = next(place for place, ids in self.zones.items() if id in ids)
        goal, new = (zone, 0 if zone in _SHARED else self.cards[id][1]), self._new(*self.cards[id])
        self.zones[origin] = [other for other in self.zones[origin] if other != id]
        self.zones[goal] = [new, *self.zones[goal]] if on_top else [*self.zones[goal], new]
        ends = {"zone_src": self._zone_id(*origin), "zone_dest": self._zone_id(*goal)}
        notes = [
            annotation("ObjectIdChanged", 0, [id], orig_id=id, new_id=new),
            annotation("ZoneTransfer", 0, [new], **ends, category=why),
        ]
        self.state([origin, goal], notes=notes, diffDeletedInstanceIds=[id])
        return new

    def play(self, card):
        """From the player's hand. Returns its id in play."""
        hand = self.zones["Hand", self.seat]
        return self._play(next(id for id in hand if self.cards[id][0] == self.ids.get(card, card)))

    def they_play(self, card):
        if not self.zones["Hand", self.other]:
            self.draw(self.other)
        self.cards[id := self.zones["Hand", self.other][0]] = self.ids.get(card, card), self.other
        return self._play(id)

    def _play(self, id):
        if "Land" in _FACTS.get(self.cards[id][0], {}).get("type_line", ""):
            return self.move(id, "Battlefield", "PlayLand")
        return self.move(self.move(id, "Stack", "CastSpell"), "Battlefield", "Resolve")

    def mark(self, id, **fields):
        """Changes a permanent, as in `isTapped=True`."""
        self.marks[id] = self.marks.get(id, {}) | fields
        return self.state([("Battlefield", 0)])

    def scry(self, to_bottom):
        top, *rest = self.zones["Library", self.seat]
        self.state(shown=[top])
        self.zones["Library", self.seat] = [*rest, top] if to_bottom else [top, *rest]
        return self.state([("Library", self.seat)], diffDeletedInstanceIds=[top])

    def shuffle(self, seat=None, last=None):
        """The whole library, or only its last few cards."""
        place = "Library", seat or self.seat
        kept, old = (
            ([], self.zones[place])
            if last is None
            else (self.zones[place][:-last], self.zones[place][-last:])
        )
        new = [
            self._new(*self.cards[id]) for id in random.Random(self.state_id).sample(old, len(old))
        ]
        self.zones[place] = kept + new
        return self.state(
            [place], notes=[annotation("Shuffle", 0, [place[1]], OldIds=old, NewIds=new)]
        )

    def cast_and_undo(self, card):
        before, zones, first_free = self.state_id, deepcopy(self.zones), next(self._new_ids)
        hand = self.zones["Hand", self.seat]
        self.move(
            next(id for id in hand if self.cards[id][0] == self.ids[card]), "Stack", "CastSpell"
        )
        self.zones, self._new_ids = zones, count(first_free)
        return self.state(is_full=True, update="GameStateUpdate_Undo", prevGameStateId=before)

    def reconnect(self):
        self._room("Playing")
        self._connect()
        return self.state(is_full=True)

    def end(self, won, reason="Game"):
        result = {"scope": "MatchScope_Game", "reason": f"ResultReason_{reason}"}
        winner = {} if won is None else {"winningTeamId": self.seat if won else self.other}
        self.results = [*self.results, result | winner]
        self.state(gameInfo=self._info("GameOver"))
        if self.best_of == 1:
            self._room("MatchCompleted", finalMatchResult={"resultList": self.results})
        self.minute += 1
        return self

    def side(self, deck=None):
        """Without a deck, the player lets the time run out."""
        self.send({"submitDeckReq": {"deck": {"deckCards": self.deck}}})
        if deck:
            self.deck = self._ids(deck)
            answer = {"payload": {"submitDeckResp": {"deck": {"deckCards": self.deck}}}}
            self.text += f"{logs.LOGGER}OURACCOUNT to Match: ClientToGremessage\n"
            self.text += json.dumps(answer, indent=2) + "\n"
        return self

    @property
    def library(self):
        return Counter(self.cards[id][0] for id in self.zones["Library", self.seat])

    def written(self):
        """The log since this was last asked."""
        text, self.text = self.text, ""
        return text


def short_game(
    won=True, on_play=True, mulligans=0, theirs=("Blazing Pup", "Murky Scout"), **options
):
    """Of three turns, in which the player casts the first card of their hand."""
    match = Match(**options).start(on_play)
    for _ in range(mulligans):
        match.mulligan()
    match.keep()
    match.play(match.cards[match.zones["Hand", match.seat][0]][0])
    match.next_turn()
    for card in theirs:
        match.they_play(card)
    return match.next_turn().end(won)
