"""A card's plain jobs: removal, trick, card draw, ramp and fixing."""

from collections.abc import Iterator, Sequence

from draftbot.cards.mana import parse_cost
from draftbot.games.magic.description import HIGHEST, ONE, Definition, Effect, Filter
from draftbot.games.magic.synergy.reading import (
    DISABLING,
    Action,
    Use,
    constant,
    is_harmful,
    is_in,
    is_negative,
    makes_small,
)
from draftbot.games.magic.synergy.themes import can_be_creature, is_land, puts_land_into_play
from draftbot.games.magic.vocabulary import (
    ANY_COLOR,
    COLOR_TRAITS,
    MANA,
    TARGETS,
    Counter,
    Event,
    Kind,
    Measure,
    Op,
    RareTrait,
    Relation,
    Rule,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
    union,
)
from draftbot.models.card_roles import Role

_ON_ARRIVAL = (Event.ENTERS, Event.UNLOCKS, Event.ADVANCES, Event.IS_CAST)
_LEAST_DAMAGE, _MOST_MANA = 2, 6
_UNUSUAL = union(
    COLOR_TRAITS, Trait.MULTICOLORED, Trait.FLYING, Trait.ARTIFACT, Trait.ENCHANTMENT, Trait.TOKEN,
    Trait.LEGENDARY,
)  # fmt: skip


def jobs_of(card: Definition, uses: Sequence[Use]) -> set[Role]:
    found = {*_for_mana(card, uses)}
    for use in uses:
        if use.ability.kind == Kind.DAMAGE_CHANGE:
            continue
        found.update(filter(None, (_against_theirs(action, use) for action in use.actions)))
        if _is_trick(card, use):
            found.add(Role.TRICK)
        is_worth_a_card = card.traits & Trait.CREATURE or use.ability.kind == Kind.ACTIVATED
        is_spent = not is_worth_a_card or _is_given_up(use)
        if _is_at_will(use) and _cards_gained(use) > is_spent:
            found.add(Role.CARD_DRAW)
    if Role.REMOVAL in found:
        found -= {Role.INTERACTION, Role.TRICK}
    return found


def _is_at_will(use: Use) -> bool:
    """It comes with casting the card, or whenever its controller pays."""
    ability = use.ability
    if ability.kind == Kind.TRIGGERED:
        is_own = any(option.relation == Relation.SELF for option in ability.filters)
        is_sure = ability.condition == ONE or ability.event in (Event.UNLOCKS, Event.ADVANCES)
        return use.is_direct and is_own and is_sure and ability.event in _ON_ARRIVAL
    is_usable = ability.condition == ONE and parse_cost(ability.mana).value <= _MOST_MANA
    return use.is_direct and (ability.kind == Kind.CAST or is_usable)


def _is_given_up(use: Use) -> bool:
    spending = (Op.SACRIFICE, Op.DISCARD, Op.MOVE, Op.GAIN_CONTROL)
    return any(action.is_cost and action.effect.op in spending for action in use.actions)


def _against_theirs(action: Action, use: Use) -> Role | None:
    effect = action.effect
    if effect.op == Op.COUNTER_SPELL and effect.subject & TARGETS:
        return Role.INTERACTION
    aim = tuple(option for option in action.aim if option.side != Side.YOURS)
    if action.is_cost or action.is_on_self or not can_be_creature(aim):
        return None
    if not (is_harmful(effect, aim) or makes_small(effect)):
        return None
    if not (_is_lethal(effect) and _is_at_will(use)) or _gives_back(action, use):
        return Role.INTERACTION
    if not any(can_be_creature((option,)) and _is_broad(option) for option in aim):
        return Role.INTERACTION
    return Role.SWEEPER if effect.subject == Subject.ALL else Role.REMOVAL


def _is_lethal(effect: Effect) -> bool:
    def is_enough(size: int | None) -> bool:
        return size is None or abs(size) >= _LEAST_DAMAGE

    match effect.op:
        case Op.DAMAGE:
            return is_enough(constant(effect.amount))
        case Op.COUNTERS:
            return effect.value == Counter.MINUS and is_enough(constant(effect.amount))
        case Op.MOVE:
            return effect.value != Zone.HAND
        case Op.MODIFY if is_negative(effect.toughness):
            return is_enough(constant(effect.toughness))
        case Op.MODIFY:
            stops = (
                effect.traits & DISABLING & ~Trait.SILENCED or effect.lost_traits & Trait.CREATURE
            )
            return bool(stops or makes_small(effect)) and not effect.duration
        case Op.GAIN_CONTROL:
            return not effect.duration
    return effect.op in (Op.DESTROY, Op.SACRIFICE)


def _gives_back(action: Action, use: Use) -> bool:
    """It exiles only to return the card, or to let its owner cast it again."""
    if action.effect.op != Op.MOVE:
        return False
    later = [other.effect for other in use.actions[use.actions.index(action) + 1 :]]
    delayed = [effect.token for effect in later if effect.token and not effect.token.traits]
    later += [effect for token in delayed for one in token.abilities for effect in one.effects]
    same = (action.effect.subject, Subject.IT, Subject.EVENT)
    return any(
        effect.subject in same
        and (effect.op == Op.ALLOW_PLAY or (effect.op, effect.value) == (Op.MOVE, Zone.BATTLEFIELD))
        for effect in later
    )


def _is_broad(option: Filter) -> bool:
    is_tiny = option.stat != Measure.END and option.high < _LEAST_DAMAGE and not option.high_plus
    is_rare = option.all_traits & _UNUSUAL or option.any_subtypes
    is_hurt = option.all_status & (Status.DAMAGED | Status.HAS_COUNTERS | Status.FACE_DOWN)
    is_any = option.relation in (Relation.ANY, Relation.OTHER, Relation.NOT_TARGET)
    return is_any and not (is_tiny or is_rare or is_hurt)


def _is_trick(card: Definition, use: Use) -> bool:
    ability = use.ability
    is_instant = card.traits & Trait.INSTANT and ability.kind == Kind.CAST
    return bool(is_instant and use.is_direct) and any(
        action.effect.op in (Op.MODIFY, Op.COUNTERS)
        and (action.effect.subject & TARGETS or action.effect.subject == Subject.ALL)
        and action.is_on_yours
        and can_be_creature(action.aim)
        for action in use.actions
    )


def _cards_gained(use: Use) -> int:
    """What depends on a condition or on a count is left out."""
    gained, chosen, skipped = 0, 0, 0
    for action in use.actions:
        effect, is_sure = action.effect, skipped <= 0
        size, skipped = constant(effect.amount), skipped - 1
        if effect.op == Op.SKIP_UNLESS:
            skipped = max(skipped, effect.value)
        elif effect.op == Op.CHOOSE:
            chosen = 1 if size is None else size
        elif action.is_on_self or not action.is_on_yours:
            continue
        elif effect.op == Op.DRAW and is_sure:
            gained += size or 0
        elif effect.op in (Op.DISCARD, Op.SACRIFICE) or (
            effect.op == Op.MOVE and is_in(action.aim, Zone.HAND)
        ):
            gained -= chosen if effect.subject == Subject.IT else HIGHEST
        elif (effect.op, effect.value, effect.subject) == (Op.MOVE, Zone.HAND, Subject.IT):
            is_any_card = not any(
                o.all_traits or o.any_traits or o.any_subtypes for o in action.aim
            )
            gained += chosen * (is_sure and is_any_card and is_in(action.aim, Zone.LOOKED_AT))
    return gained


def _for_mana(card: Definition, uses: Sequence[Use]) -> Iterator[Role]:
    is_a_land = card.traits & Trait.LAND
    is_chosen = card.traits & RareTrait.MAKES_CHOSEN_COLOR
    if (card.traits & MANA or is_chosen) and not (is_a_land or card.traits & Trait.SPENT_FOR_MANA):
        yield Role.RAMP
    if is_chosen or (card.traits & ANY_COLOR).bit_count() > 1:
        yield Role.FIXING
    for use in filter(_is_at_will, uses):
        for action in use.actions:
            effect, aim = action.effect, action.aim
            is_search = effect.op == Op.MOVE and is_in(aim, Zone.LIBRARY) and action.is_on_yours
            if is_search and all(map(is_land, aim)):
                if any(len(option.any_subtypes) != 1 for option in aim):
                    yield Role.FIXING
                if puts_land_into_play(action) and not is_a_land:
                    yield Role.RAMP
            is_lasting = use.ability.kind == Kind.LIMITED_MANA and not is_a_land
            if is_lasting and not (use.ability.filters or use.ability.rules & Rule.FOR_ABILITIES):
                yield Role.RAMP
                if (effect.value & ANY_COLOR).bit_count() > 1:
                    yield Role.FIXING
