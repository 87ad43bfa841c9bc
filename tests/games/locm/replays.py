"""Replaying recorded games, comparing every line that the referee sent."""

import gzip
import json

import numpy as np

from draftbot.engine_kit.interface import OVER
from draftbot.games.locm.players.protocol import IN_HAND, read_turns
from draftbot.games.locm.rules.cards import PICKS
from tests.games.locm.referee import Referee


def recorded_games(path):
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines]


def _in_order(first, second):
    return [(first, second)[at % 2][at // 2] for at in range(len(first) + len(second))]


def _follows(referee, turns):
    for sent, answer in turns:
        if referee.seat == OVER or referee.prompt() != [line.strip() for line in sent.splitlines()]:
            return False
        referee.hear(answer)
    return True


def _duel_replays(game, decks, turns, winner):
    referee = Referee(game, game.start(np.array([1]), np.array([decks]), stacked=True))
    return _follows(referee, turns) and game.results(referee.games)[0] == 1 - winner


def random_game_replays(game, record):
    turns = [(turn["input"], ";".join(turn["actions"])) for turn in record["turns"]]
    return _duel_replays(game, record["decks"], turns, record["winner"])


def refereed_game_replays(game, record):
    """The offers and the order of the decks are read off the record; all else must follow."""
    turns = list(zip(_in_order(*record["inputs"]), _in_order(*record["outputs"]), strict=True))
    parsed = [next(read_turns(sent.splitlines(), len(game.cards.names))) for sent, _ in turns]
    draft = Referee(game, game.start(np.array([1])))
    draft.games["offers"] = [card.number for turn in parsed[: 2 * PICKS : 2] for card in turn.cards]
    if not _follows(draft, turns[: 2 * PICKS]):
        return False
    held = [card for turn in parsed[2 * PICKS :] for card in turn.cards_at(IN_HAND)]
    drawn, decks = {card.instance: card.number for card in held}, []
    for seat, picks in enumerate(draft.games["decks"]["picks"][0].tolist()):
        known = [drawn.get(2 * depth + seat + 1) for depth in range(PICKS)]
        for number in filter(None, known):
            picks.remove(number)
        decks.append([number or picks.pop() for number in known])
    return _duel_replays(game, decks, turns[2 * PICKS :], record["winner"])
