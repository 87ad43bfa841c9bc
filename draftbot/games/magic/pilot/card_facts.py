"""What the networks are told of a card, beyond what the script needs."""

from draftbot.games.magic.description import Ability, Definition, Effect
from draftbot.games.magic.pilot.roles import after_costs, removes
from draftbot.games.magic.pilot.usual_value import is_own_trigger, typical, usual
from draftbot.games.magic.vocabulary import Duration, Event, Kind, Measure, Op, Subject, Trait, Zone

_ANY_SIZE = 9


def _size_removed(effect: Effect) -> int:
    if effect.op == Op.DAMAGE:
        return min(int(usual(effect.amount)), _ANY_SIZE)
    return min(int(-usual(effect.toughness)), _ANY_SIZE) if effect.op == Op.MODIFY else _ANY_SIZE


def _is_fixed(effect: Effect) -> bool:
    size = effect.toughness if effect.op == Op.MODIFY else effect.amount
    is_brief = effect.op == Op.DAMAGE or effect.duration != Duration.FOREVER
    return is_brief and all(term.measure == Measure.CONSTANT for term in size)


def _is_landfall(ability: Ability) -> bool:
    of_lands = any(option.all_traits & Trait.LAND for option in ability.filters)
    return ability.kind == Kind.TRIGGERED and ability.event == Event.ENTERS and of_lands


def facts_of(card: Definition) -> dict[str, float]:
    at_once = [
        (effect, part)
        for ability in card.abilities
        if ability.kind == Kind.CAST or is_own_trigger(ability, Event.ENTERS)
        for part in (ability, *ability.modes)
        for effect in after_costs(part)
    ]
    removals = [effect for effect, part in at_once if removes(effect, part)]
    draws = [e for e, _ in at_once if (e.op, e.subject) == (Op.DRAW, Subject.YOU)]
    activated = (
        a for a in card.abilities if (a.kind, a.zone) == (Kind.ACTIVATED, Zone.BATTLEFIELD)
    )
    return {
        "activated": max([0, *map(typical, activated)]),
        "landfall": sum(max(typical(a), 0.1) for a in filter(_is_landfall, card.abilities)),
        "draws": max([0, *(usual(effect.amount) for effect in draws)]),
        "removal_size": max([0, *map(_size_removed, removals)]),
        "has_fixed_size": len(removals) == 1 and _is_fixed(removals[0]),
        "sweeps": any(effect.subject == Subject.ALL for effect in removals),
    }
