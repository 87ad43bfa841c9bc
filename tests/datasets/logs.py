"""Invented drafts, written out in each format as its program would."""

import io
import json
import random
import tarfile
import zipfile
from datetime import datetime

from draftbot.core.files.archives import members
from draftbot.datasets.detection import drafts_in
from draftbot.datasets.logged import LoggedDraft, Turn
from draftbot.datasets.skipped import Skipped
from tests.invented import NAMES, SET

PLAYER = "Nameless_Drafter_7"
IDS = {name: 900_000 + at for at, name in enumerate(NAMES)}
LOGGER = "[UnityCrossThreadLogger]"
ARENA_START = f"Mono path[0] = 'Managed'\nDETAILED LOGS: ENABLED\n{LOGGER}3/14/2026 1:05:00 PM\n"


def pod(seed=0, size=4, takes=1, names=NAMES):
    """Eight seats draft three packs at random, passing left, right, left."""
    chance = random.Random(seed)
    seats = [LoggedDraft([], SET, time=datetime(2026, 3, 14, 13, 5)) for _ in range(8)]
    for pack_number in range(3):
        packs = [chance.choices(names, k=size) for _ in seats]
        for pick_number in range(size // takes):
            for seat, pack in zip(seats, packs, strict=True):
                shown = tuple(pack)
                taken = tuple(pack.pop(chance.randrange(len(pack))) for _ in range(takes))
                seat.turns.append(Turn(pack_number, pick_number, shown, taken))
            packs = packs[1:] + packs[:1] if pack_number == 1 else packs[-1:] + packs[:-1]
    return seats


def flooey(seats):
    packs = [{"productCode": SET, "picks": []} for _ in range(3)]
    for turn in seats[0].turns:
        packs[turn.pack_number]["picks"].append({"cards": turn.pack, "pick": turn.taken[0]})
    draft = {"event": "1", "time": "3/14/2026 1:05:00 PM", "packs": packs}
    return json.dumps([{"Draft": draft, "Format": "ZZZ-ZZZ-ZZZ"}], indent=1)


def mtgo(seats, codes=(SET,) * 3):
    lines = [
        "Event #: 1",
        "Time:    3/14/2026 1:05:00 PM",
        "Players:",
        f"--> {PLAYER}",
        "    Other",
    ]
    for turn in seats[0].turns:
        lines += ["", f"------ {codes[turn.pack_number]} ------ "] * (not turn.pick_number)
        lines += ["", f"Pack {turn.pack_number + 1} pick {turn.pick_number + 1}:"]
        rest = list(turn.pack)
        for card in turn.taken:
            rest.remove(card)
        lines += [f"    {card}" for card in rest] + [f"--> {card}" for card in turn.taken]
    return "\n".join(lines) + "\n"


def draftsim(seats):
    cards = [card.replace(" ", "_") for seat in seats for card in seat.pool]
    return f'17,{SET},"{",".join(cards).replace("Forest", "Forest_2")}"\n'


def draftmancer(seats, people=1):
    names = sorted({card for seat in seats for turn in seat.turns for card in turn.pack})

    def picked(turn):
        left = list(turn.pack)
        for card in turn.taken:
            yield (at := left.index(card))
            left[at] = None

    users = {
        f"user-{at}": {
            "userName": PLAYER,
            "isBot": at >= people,
            "picks": [
                {
                    "booster": [f"id-{card}" for card in turn.pack],
                    "pick": [*picked(turn)],
                    "burn": [],
                }
                for turn in seat.turns
            ],
        }
        for at, seat in enumerate(seats[: people + 1])
    }
    cards = {f"id-{name}": {"name": name, "set": "zzz"} for name in names}
    about = {"sessionID": PLAYER, "setRestriction": ["zzz"], "time": 1773493500000}
    return json.dumps({**about, "users": users, "carddata": cards})


def ids(cards):
    return [IDS[card] for card in cards]


def request(label, fields, wrapped=False, request_id="r"):
    """Before 2024 the fields sat in one more layer of JSON in a string."""
    inner = json.dumps({"Payload": json.dumps(fields)} if wrapped else fields)
    return f"{LOGGER}==> {label} {json.dumps({'id': request_id, 'request': inner})}\n"


def joined(event=f"PremierDraft_{SET}_20260301"):
    return request("EventJoin", {"EventName": event, "EntryCurrencyType": "Gem"})


def course(pool, event=f"PremierDraft_{SET}_20260301", **fields):
    fields = {"CourseId": f"c-{event}", "InternalEventName": event, "CardPool": ids(pool)} | fields
    return json.dumps({"Courses": [fields]}) + "\n"


def listed(*courses):
    """One list of the courses that `course` wrote."""
    every = [fields for text in courses for fields in json.loads(text)["Courses"]]
    return json.dumps({"Courses": every}) + "\n"


def deck_of(cards):
    return {"MainDeck": [{"cardId": IDS.get(card, card), "quantity": 1} for card in cards]}


def logged_in(account):
    return json.dumps({"authenticateResponse": {"clientId": account}}) + "\n"


def match_ended(match_id, account, won, event=f"PremierDraft_{SET}_20260301"):
    players = [
        {"userId": user, "teamId": team, "eventId": event}
        for team, user in enumerate((account, "opponent"), 1)
    ]
    results = [{"scope": "MatchScope_Match", "winningTeamId": 1 if won else 2}]
    room = {"gameRoomConfig": {"reservedPlayers": players}}
    room["finalMatchResult"] = {"matchId": match_id, "resultList": results}
    return json.dumps({"matchGameRoomStateChangedEvent": {"gameRoomInfo": room}}) + "\n"


def answer(is_accepted, request_id="r"):
    reply = json.dumps({"IsPickSuccessful": is_accepted})
    return f"<== EventPlayerDraftMakePick({request_id})\n{reply}\n"


def bots_lines(turn, pool, event=f"QuickDraft_{SET}_20260301"):
    place = {"EventName": event, "PackNumber": turn.pack_number, "PickNumber": turn.pick_number}
    status = {"DraftPack": [*map(str, ids(turn.pack))], "PickedCards": sorted(ids(pool))}
    return [
        json.dumps({"CurrentModule": "BotDraft", "Payload": json.dumps(place | status)}) + "\n",
        request("BotDraftDraftPick", {"PickInfo": place | {"CardIds": ids(turn.taken)}}),
    ]


def people_lines(turn, draft="d1", wrapped=False, request_id="r"):
    pack, pick = turn.pack_number + 1, turn.pick_number + 1
    shown = {"draftId": draft, "SelfPick": pick, "SelfPack": pack}
    shown["PackCards"] = ",".join(map(str, ids(turn.pack)))
    taken = {"GrpId": IDS[turn.taken[0]]} if wrapped else {"GrpId": 0, "GrpIds": ids(turn.taken)}
    made = {"DraftId": draft, **taken, "Pack": pack, "Pick": pick}
    return [
        f"{LOGGER}Draft.Notify {json.dumps(shown)}\n",
        request("MakePick", made, wrapped, request_id),
    ]


def arena_people(seats, draft="d1", wrapped=False):
    lines = [line for turn in seats[0].turns for line in people_lines(turn, draft, wrapped)]
    return ARENA_START + joined() + "".join(lines)


def arena_bots(seats):
    turns = seats[0].with_pools()
    return ARENA_START + "".join(line for turn, pool in turns for line in bots_lines(turn, pool))


WRITERS = {
    "flooey": flooey,
    "mtgo": mtgo,
    "draftsim": draftsim,
    "draftmancer": draftmancer,
    "arena": arena_people,
    "arena 2021": lambda seats: arena_people(seats, wrapped=True),
    "arena bots": arena_bots,
}


def read(content):
    skipped = Skipped()
    content = content.encode() if isinstance(content, str) else content
    return [
        draft for member in members(content, "log") for draft in drafts_in(member, skipped)
    ], skipped


def picks_of(draft, catalog):
    def named(cards):
        return [catalog.find(card).name for card in cards]

    return [(*turn[:2], sorted(named(turn.pack)), named(turn.taken)) for turn in draft.turns]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def tarred(files, compression="gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            raw = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(raw)
            archive.addfile(member, io.BytesIO(raw))
    return packed.getvalue()
