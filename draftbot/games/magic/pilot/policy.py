"""The policy pilot: the network scores each candidate, and the best is taken."""

from typing import Annotated

from draftbot.engine_kit.jit import rule
from draftbot.engine_kit.records import Real, Record, Short
from draftbot.games.magic.pilot.candidates import MOST_CANDIDATES, Candidates, list_candidates
from draftbot.games.magic.pilot.encoding import View, encode_view
from draftbot.games.magic.pilot.network import (
    Network,
    OfferUnits,
    Opinion,
    PolicyUnits,
    judge_offer,
    read_position,
)
from draftbot.games.magic.pilot.option_encoding import (
    Fight,
    Moment,
    Offer,
    encode_moment,
    encode_offer,
)
from draftbot.games.magic.pilot.position_value import lands_in_hand, lands_in_play
from draftbot.games.magic.pilot.records import CardValues, Role, Scratch
from draftbot.games.magic.state import NOTHING, Game
from draftbot.games.magic.table import Table
from draftbot.games.magic.vocabulary import Decision, Zone

HABIT = 1.0
"""In points of win chance. Between options that are as good, the script's order of play stands."""
_WHOLE_GAME, _WASTED_REMOVAL, _EXPOSED, _EARLY_CHUMP, _IDLE = 100.0, 8.0, 4.0, 4.0, 1.0
_STRANDED, _GIVEN_AWAY, _HASTY = 12.0, 4.0, 4.0
_SAFE_LIFE = 7


class Choice(Record):
    """One decision. With a single candidate, nothing else is filled in."""

    found: Candidates
    best: Short
    """A place among them."""
    position: View
    moment: Moment
    offers: Annotated[list[Offer], MOST_CANDIDATES]
    opinions: Annotated[list[Opinion], MOST_CANDIDATES]
    penalties: Annotated[list[Real], MOST_CANDIDATES]
    """Taken off each gain, and off what a search finds."""
    reading: PolicyUnits
    units: OfferUnits


@rule
def _only_wounds(game: Game, values: CardValues, action: int, offer: Offer) -> bool:
    """Too rare to be learned: a removal spell, outside any fight, for a creature that survives it."""
    if game.decision != Decision.PRIORITY or not offer.source.is_in_hand:
        return False
    card, target = values.cards[game.objects[game.options[action].object_id].card], offer.target
    is_removal = offer.play.roles[Role.REMOVES] > 0 and not offer.source.card.is_creature
    survives = target.card.is_creature > 0 and not (offer.play.kills or target.is_in_a_fight)
    return is_removal and survives and card.has_fixed_size != 0


@rule
def _chumps_early(game: Game, scratch: Scratch, fight: Fight) -> bool:
    """It would block alone, die and kill nothing, though the script's blocks leave life to spare."""
    is_chump = (
        game.decision == Decision.BLOCK and fight.dies > 0 and not (fight.kills or fight.blockers)
    )
    return is_chump and game.players[game.decider].life - scratch.combat.damage >= _SAFE_LIFE


@rule
def _strands_spells(game: Game, table: Table, offer: Offer) -> bool:
    """It would give up a held land that two held spells need, rather than one of those."""
    is_land = offer.target.is_own > 0 and offer.target.is_in_hand > 0 and offer.target.is_land > 0
    if not is_land or offer.score >= 0 or game.decision == Decision.PRIORITY:
        return False
    hand, count = game.players[game.decider].zones[Zone.HAND], 0
    lands = lands_in_play(game, game.decider) + lands_in_hand(game, game.decider)
    for at in range(hand.length):
        count += table.cards[game.objects[hand.members[at]].card].mana_value >= lands
    return count > 1


@rule
def _penalty(
    game: Game, table: Table, values: CardValues, scratch: Scratch, choice: Choice, at: int
) -> float:
    """For kinds of misplay that the networks' errors would let through."""
    offer, usual = choice.offers[at], choice.offers[0]
    fight, play = offer.fight, offer.play
    penalty = _WASTED_REMOVAL * _only_wounds(game, values, choice.found.actions[at], offer)
    penalty += _STRANDED * (game.turn > 0 and _strands_spells(game, table, offer))
    if not at:
        return penalty
    is_given_away = fight.dies > 0 and not (fight.kills or fight.is_lethal)
    waits_better = (
        play.is_instant > 0 and play.roles[Role.WAITS] > 0 and game.decider == game.active
    )
    penalty += _EXPOSED * (fight.dies_next_turn > usual.fight.dies_next_turn)
    penalty += _EARLY_CHUMP * _chumps_early(game, scratch, fight)
    penalty += _GIVEN_AWAY * (game.decision == Decision.ATTACK and is_given_away)
    penalty += _HASTY * (waits_better and offer.source.card.is_creature > 0)
    # Where a play changes little, the network's least error would choose it.
    return penalty + _IDLE * (play.is_activated > 0 and play.worth <= 0)


@rule
def weigh(
    game: Game, table: Table, values: CardValues, scratch: Scratch, network: Network, choice: Choice
) -> None:
    list_candidates(game, table, values, scratch, choice.found)
    choice.best = 0
    if choice.found.length == 1:
        return
    encode_view(game, table, values, game.decider, choice.position)
    encode_moment(game, table, values, choice.moment)
    read_position(network.policy, choice.position, choice.moment, choice.reading)
    mana = int(4 * choice.moment.mana + 0.5)
    for at in range(choice.found.length):
        offer, opinion = choice.offers[at], choice.opinions[at]
        encode_offer(game, table, values, scratch, choice.found, at, mana, offer)
        judge_offer(network.policy, choice.reading, offer, choice.units, opinion)
        opinion.gain += HABIT * (at == 0)
        # The script reckons a lethal attack exactly, where the network only knows what is usual.
        gap = choice.offers[0].fight.is_lethal - offer.fight.is_lethal
        opinion.gain -= _WHOLE_GAME * max(gap if game.decider == game.active else -gap, 0.0)
        choice.penalties[at] = _penalty(game, table, values, scratch, choice, at)
        opinion.gain -= choice.penalties[at]
        choice.best = at if opinion.gain > choice.opinions[choice.best].gain else choice.best


@rule
def action_at(scratch: Scratch, choice: Choice, place: int) -> int:
    """Once it leaves the script's plan for a combat, the rest is planned afresh each time."""
    if place or scratch.combat.has_strayed:
        scratch.combat.planned_for = NOTHING
    return choice.found.actions[place]
