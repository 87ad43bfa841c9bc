"""Putting a card together from its faces, and judging how faithful the result is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from draftbot.cards.card import Card
from draftbot.games.magic.checking import check
from draftbot.games.magic.description import Ability, CompiledCard, Definition, Effect, Support
from draftbot.games.magic.parser import stock, terms
from draftbot.games.magic.parser.context import Reading
from draftbot.games.magic.parser.explanations import glossary_of
from draftbot.games.magic.parser.faces import ReadFace, casts_of, read_face
from draftbot.games.magic.parser.glossary import Glossary, Mechanic, Sort, split_heading
from draftbot.games.magic.parser.grammar import Unsupported
from draftbot.games.magic.parser.mechanics import (
    lack_of,
    mechanics_on,
    unread_mechanics,
    unread_share,
)
from draftbot.games.magic.parser.rules import (  # noqa: F401
    casting_keywords,
    counters,
    damage,
    delayed,
    doings,
    dungeons,
    history,
    keyword_actions,
    keywords,
    lent,
    making_mana,
    moving,
    own_events,
    own_nouns,
    playing,
    prohibitions,
    qualifiers,
    reminders,
    replacements,
    selections,
    standing,
    words,
)
from draftbot.games.magic.parser.rules.casting import without_brackets
from draftbot.games.magic.parser.sanity import faults
from draftbot.games.magic.parser.stand_ins import with_stand_ins
from draftbot.games.magic.parser.without_text import compile_from_facts
from draftbot.games.magic.vocabulary import (
    MANA,
    SPELL_TYPES,
    Counter,
    Kind,
    Measure,
    Op,
    RareTrait,
    Rule,
    Status,
    Subject,
    Trait,
    Zone,
)


def compile_cards(
    cards: Sequence[Card], whole_set: Sequence[Card] = (), defined: Mapping[str, str] | None = None
) -> dict[str, CompiledCard]:
    """A set together, so that a reminder on one card explains a keyword on another.

    `defined` has a user's own definitions of mechanics.
    """
    glossary = glossary_of(whole_set or cards, defined)
    return {card.name: compile_card(card, glossary) for card in cards}


def faults_in_definitions(
    cards: Sequence[Card], defined: Mapping[str, str]
) -> dict[str, str | None]:
    """By heading, the words that do not compile, or None if no card has that mechanic."""
    glossary = glossary_of(cards, defined)
    used = {name for card in cards for name in mechanics_on(card, glossary)}
    found: dict[str, str | None] = {}
    for heading in defined:
        name = split_heading(heading)[0]
        mechanic = next(
            one for one in glossary.mechanics.values() if one.is_users and one.name == name
        )
        if name not in used:
            found[heading] = None
        elif lack := lack_of(mechanic, glossary):
            found[heading] = lack
    return found


def compile_card(card: Card, glossary: Glossary | None = None) -> CompiledCard:
    glossary = glossary or glossary_of([card])
    compiled, mechanics = _as_read(card, glossary), mechanics_on(card, glossary)
    learned = [one for one in glossary.mechanics.values() if one.name in mechanics]
    if compiled.ignored and learned and all(map(_may_be_mistaken, learned)):
        # Words that only looked like a keyword must not cost a card what the grammar can read.
        unaided = _as_read(card, Glossary())
        if not unaided.ignored:
            return replace(unaided, mechanics=mechanics)
    unread = unread_mechanics(card, glossary, mechanics)
    compiled = replace(compiled, mechanics=mechanics, unread_mechanics=tuple(unread.items()))
    return _with_stand_in(card, compiled, glossary) if compiled.ignored else compiled


def _may_be_mistaken(mechanic: Mechanic) -> bool:
    """The others give a meaning to words that the grammar would read without one."""
    return mechanic.sort not in (Sort.COUNTER, Sort.LABEL, Sort.TOKEN) and not mechanic.is_users


def _with_stand_in(card: Card, compiled: CompiledCard, glossary: Glossary) -> CompiledCard:
    compiled = replace(compiled, unread=unread_share(card, compiled.ignored, glossary))
    stand_ins = with_stand_ins(card, compiled.ignored, glossary)
    if not stand_ins.added:
        return compiled
    played = _as_read(stand_ins.card, glossary)
    added = tuple(one for one in stand_ins.added if not any(one in lost for lost in played.ignored))
    if (
        played.support == Support.UNSUPPORTED
        or not added
        or played.definition == compiled.definition
    ):
        return compiled
    return replace(
        compiled,
        stand_in=replace(played.definition, tags=compiled.definition.tags),
        stands_in=added,
        support=Support.APPROXIMATE.value if stand_ins.is_recognised else compiled.support,
    )


def _as_read(card: Card, glossary: Glossary) -> CompiledCard:
    reading, card = Reading(glossary), _with_costs_in_place(card)
    if not card.front.type_line or _lacks_its_text(card):
        return compile_from_facts(card)
    try:
        faces = [
            read_face(reading, face, _colors(card, door), door)
            for door, face in enumerate(card.faces[:2])
            if face.type_line
        ]
        definition = _assembled(card, faces, reading)
        _within_limits(definition)
    except (Unsupported, RecursionError):
        return compile_from_facts(card, card.front.text[:200])
    if len(faces) < len(card.faces):
        reading.leave_out("its second face, which the card data lacks")
    if not reading.ignored:
        printed = " ".join(face.text for face in card.faces).lower()
        text = f"{printed} {without_brackets(printed)}"
        reading.ignored += dict.fromkeys(faults(definition, text))
    return CompiledCard(definition, _support(definition, reading).value, tuple(reading.ignored))


def _lacks_its_text(card: Card) -> bool:
    """Of the cards on Arena, only a creature or a land can do without any."""
    is_blank = not any(face.text for face in card.faces)
    return is_blank and bool(card.arena_ids) and not (card.is_creature or card.is_land)


def _within_limits(definition: Definition) -> None:
    try:
        check(definition)
    except ValueError as error:
        raise Unsupported from error


def _with_costs_in_place(card: Card) -> Card:
    """Some sources give a land the cost of its Adventure."""
    if card.layout != "adventure" or not card.is_land or len(card.faces) != 2:
        return card
    land, spell = card.faces
    faces = replace(land, mana_cost=""), replace(spell, mana_cost=spell.mana_cost or land.mana_cost)
    return replace(card, faces=faces)


def _colors(card: Card, door: int) -> str:
    """A back face's colour indicator is not in the data. Colours that the front lacks are its own."""
    face = card.faces[door]
    if face.mana_cost or "Land" in face.types or not door:
        return face.cost.colors
    own = "".join(color for color in card.color_identity if color not in card.front.cost.colors)
    return own or card.color_identity


def _support(definition: Definition, reading: Reading) -> Support:
    if not reading.ignored:
        return Support.EXACT
    working = [ability for ability in definition.abilities if ability.kind != Kind.CAST]
    if definition.traits & Trait.CREATURE:
        is_useful = definition.toughness > 0 or any(
            ability.kind in (Kind.STATIC, Kind.AS_ENTERS, Kind.TRIGGERED) for ability in working
        )
    else:
        is_useful = bool(definition.traits & (SPELL_TYPES | MANA) or working)
    can_be_played = any(
        ability.kind == Kind.CAST or ability.zone == Zone.HAND for ability in definition.abilities
    )
    return Support.APPROXIMATE if can_be_played and is_useful else Support.UNSUPPORTED


def _assembled(card: Card, faces: list[ReadFace], reading: Reading) -> Definition:
    front = faces[0].definition
    if len(faces) > 1 and "Room" in front.subtypes:
        return _room(card, faces)
    front = replace(front, abilities=(*casts_of(faces[0]), *front.abilities))
    if len(faces) == 1:
        return front
    back = faces[1].definition
    if card.layout in ("transform", "modal_dfc"):
        front = replace(front, back=back)
    if card.layout == "transform":
        casts = [
            cast
            for way in faces[0].parts.ways
            if way.is_transformed
            for cast in casts_of(faces[1], way)
        ]
    else:
        casts = casts_of(faces[1])
    if not casts and card.layout != "transform":
        reading.leave_out(f"the cost of {back.label}, which the card data lacks")
    # A new type of spell on a permanent says in its reminder where the card goes afterwards.
    text = card.faces[1].text.lower()
    is_inset = back.traits & SPELL_TYPES and not front.traits & SPELL_TYPES
    is_adventure = card.layout == "adventure" and back.subtypes in ((), ("Adventure",))
    is_readied = any(one.readies_spell for one in reading.glossary.mechanics.values())
    if is_inset and ("Omen" in back.subtypes or "(then shuffle this card into" in text):
        casts = list(map(_shuffled_back, casts))
    elif is_inset and (is_adventure or "(then exile this card. you may" in text):
        casts = list(map(_adventuring, casts))
        front = replace(front, traits=front.traits | RareTrait.HAS_ADVENTURE)
    elif card.layout == "aftermath":
        casts = [
            replace(cast, zone=Zone.GRAVEYARD, rules=cast.rules | Rule.EXILE_AFTER)
            for cast in casts
        ]
    elif card.layout == "prepare" or (is_inset and is_readied):
        casts = list(map(_while_prepared, casts))
    elif card.layout not in ("split", "modal_dfc", "transform"):
        reading.leave_out(f"the second face of a {card.layout} card")
        casts = []
    return replace(
        front,
        label=card.name,
        abilities=(*front.abilities, *(replace(cast, face=back) for cast in casts)),
    )


def _adventuring(cast: Ability) -> Ability:
    return replace(cast, rules=cast.rules | Rule.ADVENTURE)


def _shuffled_back(cast: Ability) -> Ability:
    return replace(
        cast,
        effects=(
            *cast.effects,
            stock.move(Subject.SELF, Zone.LIBRARY),
            Effect(Op.SHUFFLE, Subject.YOU),
        ),
    )


def _while_prepared(cast: Ability) -> Ability:
    """The spell is a copy, so the creature that was prepared is its event subject."""
    unprepare = stock.counters(Subject.EVENT, Counter.PREPARED, terms.constant(-1))
    is_prepared = terms.measure(Measure.COUNTERS, value=Counter.PREPARED)
    return replace(
        cast,
        effects=(unprepare, *cast.effects),
        zone=Zone.BATTLEFIELD,
        rules=cast.rules | Rule.AS_COPY,
        status=cast.status | Status.WAS_PREPARED,
        condition=terms.both(is_prepared, cast.condition),
    )


def _room(card: Card, faces: list[ReadFace]) -> Definition:
    abilities = []
    for door, face in enumerate(faces):
        unlock, mana = stock.unlock(Subject.SELF, door), card.faces[door].mana_cost
        is_open = stock.is_unlocked(Subject.SELF, door)
        cast = (stock.COSTS_PAID, Effect(Op.ENTER), *unlock)
        abilities += [
            Ability(
                Kind.CAST, cast, mana=mana, zone=Zone.HAND, status=Status.SECOND_DOOR if door else 0
            ),
            Ability(
                Kind.ACTIVATED,
                (stock.COSTS_PAID, *unlock),
                mana=mana,
                rules=Rule.NO_STACK,
                condition=terms.negated(is_open),
            ),
            *(
                replace(one, condition=terms.both(is_open, one.condition))
                for one in face.definition.abilities
            ),
        ]
    return replace(faces[0].definition, label=card.name, abilities=tuple(abilities))
