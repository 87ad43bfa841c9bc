"""Checks that need no real results. They catch readings that no card would have meant."""

import re
from collections.abc import Iterator

from draftbot.games.magic.description import ZERO, Ability, Definition, Effect, Filter, Target
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.branching import BRANCHES, fills_it
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.parser.noting import asks_what_is_forgotten
from draftbot.games.magic.parser.text import without_reminders
from draftbot.games.magic.vocabulary import (
    ABILITY_TRAITS,
    CONTROLLER_OF,
    IN_PLAY,
    PLAYER_OPS,
    SPELL_TYPES,
    TARGETS,
    Duration,
    EffectFlag,
    Event,
    Kind,
    Op,
    RareTrait,
    Relation,
    Rule,
    Side,
    Subject,
    Trait,
    Zone,
    union,
)

_MOST_EFFECTS, _MOST_TERMS = 120, 80
_TARGETING = re.compile(
    r"(?<!look at )\btarget (?:creature|permanent|artifact|enchantment|spell)\b(?![^.]*graveyard)"
)
_FOR_A_TURN = re.compile(r"\b(?:gets?|gains?|becomes?) [^.\"]*until end of turn")
_NEEDS_A_PERMANENT = (Op.DESTROY, Op.SACRIFICE, Op.TAP, Op.UNTAP, Op.GAIN_CONTROL, Op.ATTACH)
_NEVER_OF_PLAYERS = ABILITY_TRAITS & ~(Trait.HEXPROOF | Trait.SHIELDED)
_HAS_SIZE = (
    Op.DRAW,
    Op.GAIN_LIFE,
    Op.LOSE_LIFE,
    Op.MILL,
    Op.DAMAGE,
    Op.COUNTERS,
    Op.TOKEN,
    Op.CHOOSE,
)


def _zones_of(effect: Effect, targets: tuple[Target, ...]) -> int:
    """Where its subject can be when it is named, as far as the table shows."""
    if effect.subject & CONTROLLER_OF or effect.subject in (Subject.YOU, Subject.OPPONENT):
        return terms.PLAYERS
    if effect.subject == Subject.LOOKED_AT:
        return terms.ANYWHERE & ~IN_PLAY & ~terms.PLAYERS
    if effect.subject != Subject.ALL:
        return terms.ANYWHERE
    return union(*(one.zones for one in effect.filters))


def changes_nothing(effect: Effect, targets: tuple[Target, ...]) -> bool:
    zones = _zones_of(effect, targets)
    if effect.op == Op.MODIFY:
        has_size = effect.amount != ZERO or effect.toughness != ZERO or effect.how
        is_blank = not (
            has_size or effect.traits or effect.lost_traits or effect.subtypes or effect.ability
        )
        fits_a_player = not (has_size or effect.traits & _NEVER_OF_PLAYERS)
        return is_blank or not zones & (IN_PLAY | terms.PLAYERS if fits_a_player else IN_PLAY)
    if effect.op == Op.BECOME_COPY and effect.agent == effect.subject:
        return True
    if effect.op in _HAS_SIZE and effect.amount == ZERO:
        return True
    if effect.op in _NEEDS_A_PERMANENT:
        return not zones & IN_PLAY
    if effect.op in PLAYER_OPS:
        return not zones & terms.PLAYERS
    return effect.subject == Subject.ALL and not effect.filters


def _is_impossible(one: Filter) -> bool:
    return bool(one.all_traits & one.no_traits or one.all_status & one.no_status or not one.zones)


def check_effects(effects: list[Effect], targets: tuple[Target, ...], is_static: bool) -> None:
    """Raises Unsupported, so that the sentence is quoted and not played wrongly."""
    if len(effects) > _MOST_EFFECTS:
        raise Unsupported
    for effect in effects:
        is_too_long = len(effect.amount) + len(effect.toughness) > _MOST_TERMS
        is_empty = effect.filters and all(map(_is_impossible, effect.filters))
        if is_too_long or is_empty or changes_nothing(effect, targets):
            raise Unsupported


def _abilities(definition: Definition) -> Iterator[Ability]:
    waiting = list(definition.abilities)
    for part in filter(None, [definition.back]):
        yield from _abilities(part)
    while waiting:
        ability = waiting.pop()
        yield ability
        waiting += ability.modes
        for effect in ability.effects:
            waiting += [effect.ability] if effect.ability else []
            waiting += effect.token.abilities if effect.token else ()


def _searches_for_anything(effect: Effect) -> bool:
    anything = Filter(
        1 << Zone.LIBRARY, side=effect.filters[0].side, no_traits=effect.filters[0].no_traits
    )
    return effect.filters == (anything,) and anything.no_traits.bit_count() <= 1


def _can_skip_its_cost(ability: Ability) -> bool:
    """It has to give something up, but may be played without having it."""
    paid_at = next((at for at, one in enumerate(ability.effects) if one.op == Op.COSTS_PAID), 0)
    choices = [
        one
        for one in ability.effects[:paid_at]
        if one.op == Op.CHOOSE and not one.how & EffectFlag.UP_TO
    ]
    counted = {term.filters for term in ability.condition}
    return any(choice.filters not in counted for choice in choices)


def _has_idle_target(ability: Ability) -> bool:
    used = 0
    for effect in ability.effects:
        filters = effect.filters + tuple(one for term in effect.amount for one in term.filters)
        bounds = [bound for one in filters for bound in (one.low_plus, one.high_plus) if bound]
        subjects = (
            effect.subject,
            effect.agent,
            *(term.subject for term in (*effect.amount, *effect.toughness, *bounds)),
        )
        for subject in subjects:
            used |= subject if subject & TARGETS else 0
        used |= effect.op == Op.ENTER or any(one.relation == Relation.NOT_TARGET for one in filters)
    objects = (
        at for at, target in enumerate(ability.targets) if target.filters[0].zones != terms.PLAYERS
    )
    return any(not used >> at & 1 for at in objects)


def _filters(abilities: list[Ability]) -> Iterator[Filter]:
    for ability in abilities:
        yield from (one for target in ability.targets for one in target.filters)
        yield from ability.filters
        for effect in ability.effects:
            yield from effect.filters
            yield from (one for term in effect.amount for one in term.filters)


def _asks_for_what_it_never_exiles(definition: Definition) -> bool:
    """What a token or a replacement exiles is not tied to the card, so it would never be found."""
    own = [*definition.abilities, *(definition.back.abilities if definition.back else ())]
    for ability in own:
        own += [*ability.modes, *(one.ability for one in ability.effects if one.ability)]
    effects = [effect for ability in own for effect in ability.effects]
    return any(
        (one.zones, one.relation) == (1 << Zone.EXILE, Relation.LINKED) for one in _filters(own)
    ) and not any(
        effect.value == Zone.EXILE
        and (
            effect.op == Op.COUNTER_SPELL
            or (effect.op == Op.MOVE and effect.how & EffectFlag.LINKED)
        )
        for effect in effects
    )


def _never_chooses_its_type(definition: Definition) -> bool:
    abilities = list(_abilities(definition))
    effects = [effect for ability in abilities for effect in ability.effects]
    is_asked = any(one.relation == Relation.CHOSEN_TYPE for one in _filters(abilities))
    return is_asked and not any(effect.op == Op.CHOOSE_TYPE for effect in effects)


def _reads_it(effect: Effect) -> bool:
    amounts = (*effect.amount, *effect.toughness)
    subjects = (effect.subject, effect.agent, *(term.subject for term in amounts))
    return any(subject & ~CONTROLLER_OF == Subject.IT for subject in subjects)


def _may_mistake_it(ability: Ability) -> bool:
    """Whether "it" is still an earlier object, if what would have replaced that is skipped."""
    effects = ability.effects
    reaching: list[set[int]] = [{-1}, *(set() for _ in effects)]
    for at, effect in enumerate(effects):
        fillers = reaching[at]
        last = max(fillers, default=-1)
        if last >= 0 and _reads_it(effect) and (fillers & reaching[last]) - {-1}:
            return True
        if fills_it(effect) and effect.subject != Subject.IT:
            fillers = {at}
        if effect.op in BRANCHES and effect.value:
            reaching[min(at + 1 + effect.value, len(effects))] |= fillers
        if (effect.op, effect.amount) != (Op.SKIP_UNLESS, ZERO):
            reaching[at + 1] |= fillers
    return False


def _changes_what_is_not_there(ability: Ability) -> bool:
    is_about_a_spell = (ability.kind, ability.event) == (Kind.TRIGGERED, Event.IS_CAST)
    gone: set[int] = (
        {Subject.EVENT} if is_about_a_spell and not ability.rules & Rule.REMEMBERS else set()
    )
    for effect in ability.effects:
        if effect.op in (Op.MODIFY, Op.COUNTERS, Op.TAP, Op.UNTAP) and effect.subject in gone:
            return True
        if (effect.op, effect.amount) == (Op.SKIP_UNLESS, ZERO):
            gone.clear()
        elif (effect.op, effect.value) == (Op.MOVE, Zone.BATTLEFIELD):
            gone.discard(effect.subject)
        elif effect.op in (Op.MOVE, Op.SACRIFICE) and (
            effect.subject & TARGETS or not effect.subject
        ):
            gone.add(effect.subject)
    return False


def _cannot_be_cast(definition: Definition) -> bool:
    """Then its instructions were never read."""
    is_spell = bool(definition.traits & SPELL_TYPES)
    return is_spell and not any(one.kind == Kind.CAST for one in definition.abilities)


def _copies_its_own_spell(ability: Ability) -> bool:
    """A player gets no priority over their own spell, so this could hardly ever be played."""
    copies = any(one.op == Op.COPY_SPELL and one.subject & TARGETS for one in ability.effects)
    is_own = any(
        all((one.zones, one.side) == (1 << Zone.STACK, Side.YOURS) for one in target.filters)
        for target in ability.targets
    )
    return ability.kind in (Kind.CAST, Kind.ACTIVATED) and copies and is_own


def _lost_words(definition: Definition, text: str) -> Iterator[str]:
    """Words that always leave a trace, if these have left none."""
    abilities = list(_abilities(definition))
    effects = [effect for ability in abilities for effect in ability.effects]
    if _TARGETING.search(text) and not any(ability.targets for ability in abilities):
        yield "a target that is never chosen"
    lasts_a_turn = any(
        one.duration == Duration.THIS_TURN
        or one.op == Op.MARK
        or (one.token and one.token.traits & RareTrait.FLEETING)
        for one in effects
    )
    if _FOR_A_TURN.search(text) and not lasts_a_turn:
        yield "an effect for one turn, which never ends"


def faults(definition: Definition, text: str) -> Iterator[str]:
    """What is suspect about a compiled card, given its rules text."""
    searches_freely = any(
        f"for {words}" in text
        for words in (
            "a card",
            "two cards",
            "three cards",
            "up to two cards",
            "up to three cards",
            "up to four cards",
            "any card",
        )
    )
    if _cannot_be_cast(definition):
        yield "any way to cast it"
    yield from _lost_words(definition, without_reminders(text))
    if _asks_for_what_it_never_exiles(definition):
        yield "cards exiled with it, which are never tied to it"
    if _never_chooses_its_type(definition):
        yield "the chosen type, which is never chosen"
    for ability in _abilities(definition):
        choices = [one for one in ability.effects if one.op == Op.CHOOSE and one.filters]
        if not searches_freely and any(map(_searches_for_anything, choices)):
            yield "a search of the library with no filter"
        done = () if ability.kind == Kind.DAMAGE_CHANGE else ability.effects
        if any(changes_nothing(effect, ability.targets) for effect in done):
            yield "an effect that can change nothing"
        if asks_what_is_forgotten(ability):
            yield "the state of what has left the battlefield"
        if _may_mistake_it(ability):
            yield "a pronoun for something that may not have happened"
        if _changes_what_is_not_there(ability):
            yield "a change to what is not on the battlefield"
        if ability.rules & Rule.TAPS and ability.zone != Zone.BATTLEFIELD:
            yield "a tap of what is not on the battlefield"
        if _copies_its_own_spell(ability):
            yield "a response to your own spell"
        if _can_skip_its_cost(ability):
            yield "a cost that can be skipped"
        if ability.kind != Kind.STATIC and _has_idle_target(ability):
            yield "a target that nothing is done to"
