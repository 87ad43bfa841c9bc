"""Pronouns and players, such as "that creature" or "its controller". Each means a `Ref`."""

import re
from dataclasses import replace
from typing import NewType

from draftbot.games.magic.description import Filter, Filters
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.context import OPPONENT, YOU, YOU_DEFENDING, Context, Ref
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.terms import that
from draftbot.games.magic.parser.text import TOPIC
from draftbot.games.magic.vocabulary import (
    CARD_TYPES,
    CONTROLLER_OF,
    IN_PLAY,
    Relation,
    Side,
    Status,
    Subject,
    Trait,
    Zone,
)

Several = NewType("Several", list[Phrase])
"""Noun phrases joined by "and", each yet to be evaluated."""
EACH_PLAYER = Ref(Subject.ALL, terms.player(), plural=True)
ON_THE_STACK = 1 << Zone.STACK
_NEVER_CREATURES = terms.NOT_CREATURE_TYPES - {"Vehicle", "Spacecraft", "Incubator", "Commander"}
ENDS_IN = {"exiled": Zone.EXILE, "sacrificed": Zone.GRAVEYARD, "discarded": Zone.GRAVEYARD}


def this(context: Context) -> Ref:
    return context.reach(context.mention(context.this))


def topic(context: Context) -> Ref:
    if context.topic is None:
        raise Unsupported
    return context.reach(context.mention(context.topic))


def _last_if_topic(context: Context) -> Ref | None:
    """A keyword's text says "it" or "them", however many it is used on."""
    last = next((ref for ref in reversed(context.mentions) if not ref.is_player), None)
    is_topic = last and context.topic and last.plural == context.topic.plural
    return context.reach(context.mention(last)) if last and is_topic else None


def it(context: Context) -> Ref:
    if last := _last_if_topic(context):
        return last
    if all(ref.is_player for ref in context.mentions):
        return this(context)
    is_spoken = any(not (ref.is_player or ref.plural or ref.is_implied) for ref in context.mentions)
    return context.recall(
        lambda ref: not (ref.is_player or ref.plural or (ref.is_implied and is_spoken))
    )


def _is_several_in_one(context: Context) -> bool:
    """Whether "they" can only be this card, which has several people in its name."""
    names = "|".join(map(re.escape, context.names)) or "~"
    has_plural_verb = re.search(
        rf"\bWhen(?:ever)? (?:{names}) [a-z]+(?<!s)\b(?<! or)(?<! and)", context.face.text
    )
    return bool(has_plural_verb) and not any(ref.plural for ref in context.mentions)


def these_people(context: Context) -> Ref:
    if not _is_several_in_one(context):
        raise Unsupported
    return this(context)


def _its(context: Context) -> Ref:
    """What died, unless a target acts or a card has been turned up since."""
    last = next((ref for ref in reversed(context.mentions) if not ref.is_player), None)
    is_turned_up = last and not last.plural and last.subject in (Subject.IT, Subject.LOOKED_AT)
    if last and is_turned_up and (is_in(last, Zone.EXILE) or is_in(last, Zone.LIBRARY)):
        return it(context)
    return context.reach(context.died) if context.died and not context.actor.slots else it(context)


def them(context: Context) -> Ref:
    if last := _last_if_topic(context):
        return last
    if _is_several_in_one(context):
        return this(context)
    if not any(ref.plural and not ref.is_player for ref in context.mentions):
        return that_player(context)
    return context.recall(lambda ref: ref.plural and not ref.is_player)


def they(context: Context) -> Ref:
    def fits(ref: Ref) -> bool:
        # "Each player" is read once for you too.
        return (ref != YOU or (ref is context.actor and ref is not YOU)) and (
            ref.plural or ref.is_player
        )

    return context.recall(fits)


def that_player(context: Context) -> Ref:
    for ref in reversed(context.mentions):
        if ref.is_player and (ref != YOU or context.actor is ref or ref.narrowed):
            return (
                context.reach(ref)
                if ref.slots or ref.subject & CONTROLLER_OF
                else replace(ref, is_outer=False)
            )
        if any(one.side == Side.THEIRS for one in ref.kind) and len(context.mentions) < 3:
            return OPPONENT
    if any(one.side == Side.THEIRS for ref in context.mentions for one in ref.kind):
        return OPPONENT
    raise Unsupported


def other_player(context: Context) -> Ref:
    """Than the one that the ability has spoken of, or else than its controller."""
    spoken = next((ref for ref in reversed(context.mentions) if ref.is_player), YOU)
    is_theirs = context.side_of(spoken) == Side.THEIRS
    if spoken == OPPONENT and context.mentions[0] != OPPONENT and len(context.mentions) < 3:
        # It is only the defending player, whom an attack mentions in passing.
        is_theirs = False
    return context.mention(replace(YOU, narrowed=True) if is_theirs else OPPONENT)


def _may_be_token(ref: Ref, one: Filter) -> bool:
    is_any_permanent = ref.subject == Subject.ALL and not one.all_traits & Trait.TOKEN
    return not (one.no_traits & Trait.TOKEN or is_any_permanent)


def _could_be(ref: Ref, kind: Filters) -> bool:
    if ref.is_player or ref.subject == Subject.SELF:
        return False
    if kind[0].zones == ON_THE_STACK:
        return any(one.zones == ON_THE_STACK for one in ref.kind)
    if kind[0].all_traits & Trait.TOKEN and not all(_may_be_token(ref, one) for one in ref.kind):
        return False
    wanted = kind[0].all_traits & CARD_TYPES
    known = [(one.all_traits | one.any_traits) & CARD_TYPES for one in ref.kind]
    is_attachment = bool(ref.kind) and all(
        {"Equipment", "Aura"} & {*one.any_subtypes} for one in ref.kind
    )
    # A target Forest may have been made a creature.
    is_other_thing = bool(ref.kind) and all(
        one.any_subtypes and {*one.any_subtypes} <= _NEVER_CREATURES and not types & wanted
        for one, types in zip(ref.kind, known, strict=True)
    )
    if (is_attachment or (is_other_thing and not ref.slots)) and wanted == Trait.CREATURE:
        return False
    could = not wanted or not known or any(not types or types & wanted for types in known)
    return could and not (
        kind[0].zones & IN_PLAY
        and all(one.zones == ON_THE_STACK for one in ref.kind)
        and not any(known)
    )


def is_in(ref: Ref, zone: int) -> bool:
    return {one.zones for one in ref.kind} == {1 << zone}


def _chosen_target(context: Context, kind: Filters) -> Ref | None:
    """ "The chosen card" is a target, if there is one, whatever has been picked since."""
    targets = [ref for ref in context.mentions if ref.slots and _could_be(ref, kind)]
    is_alone = len({ref.subject for ref in targets}) == 1
    return context.reach(context.mention(targets[-1])) if is_alone else None


@rule("it", "that|the @[chosen] <head>")
def that_one(context: Context, chosen: str, kind: Filters) -> Ref:
    if chosen and (target := _chosen_target(context, kind)):
        return target
    if not any(_could_be(ref, kind) for ref in context.mentions) and context.died:
        return context.reach(context.died)
    if kind[0].zones == ON_THE_STACK and not any(_could_be(ref, kind) for ref in context.mentions):
        # A card that may be cast is called a spell already.
        return context.recall(lambda ref: not ref.plural and is_in(ref, Zone.EXILE))
    return context.recall(lambda ref: _could_be(ref, kind) and not ref.plural)


@rule("them", "[each of | all of | both of] those|these|the [chosen] <head>", "each chosen <head>")
def those(context: Context, kind: Filters) -> Ref:
    fitting = [ref for ref in context.mentions if _could_be(ref, kind)]
    if not fitting and context.counted:
        return context.mention(context.counted)
    if (
        fitting
        and not fitting[-1].plural
        and len(targets := {ref.subject for ref in fitting if ref.slots}) > 1
    ):
        subject = 0
        for one in targets:
            subject |= one
        return context.mention(Ref(subject, kind, plural=True))
    return context.recall(lambda ref: _could_be(ref, kind))


@rule(
    "it",
    "the @(sacrificed | exiled | discarded | revealed | milled | tapped | blighted | returned | destroyed | beheld | amassed | discovered) [nonland] <head>",
)
def the_affected(context: Context, how: str, kind: Filters) -> Ref:
    def fits(ref: Ref) -> bool:
        if how in ENDS_IN:
            return all(one.zones == 1 << ENDS_IN[how] for one in ref.kind)
        return not ref.slots

    if how == "exiled" and not any(_could_be(ref, kind) and fits(ref) for ref in context.mentions):
        return context.mention(
            Ref(Subject.ALL, that(zones=1 << Zone.EXILE, relation=Relation.LINKED))
        )
    fitting = [ref for ref in context.mentions if _could_be(ref, kind) and fits(ref)]
    if how in ("sacrificed", "discarded"):
        # A target that was destroyed since is in a graveyard too.
        fitting = [ref for ref in fitting if not ref.slots] or fitting
    return context.recall(lambda ref: ref in fitting)


@rule("it", "enchanted|equipped <head>")
def host(context: Context, kind: Filters) -> Ref:
    if not context.printed.traits & (Trait.AURA | Trait.EQUIPMENT):
        raise Unsupported
    return context.reach(context.mention(Ref(Subject.HOST, kind, is_outer=context.is_delayed)))


def controller_of(context: Context, ref: Ref) -> Ref:
    if ref.is_player:
        return ref
    sides = {one.side for one in ref.kind}
    if sides == {Side.YOURS} and not ref.slots:
        return context.mention(replace(YOU, narrowed=False))
    kind = terms.player(sides.pop() if len(sides) == 1 else Side.EITHER)
    return context.mention(replace(ref, subject=ref.one | CONTROLLER_OF, kind=kind, narrowed=False))


rules(
    "head",
    {
        "<type>+ [card(s)]": lambda context, types: types[-1],
        "card": that(zones=0),
        "[<type>] spell": lambda context, kind: that(zones=ON_THE_STACK),
        "<subtype> or <subtype>": lambda context, *names: that(any_subtypes=names),
        "copy|emblem": that(),
        "cards": that(zones=0),
        "spells": that(zones=ON_THE_STACK),
    },
)
rules(
    "this",
    {
        "~": this,
        "this <head>": lambda context, kind: this(context),
        "this": this,
        "he|she|him|her|himself|herself": this,
    },
)
rules(
    "it",
    {
        "<this>": lambda context, ref: ref,
        "it|itself": it,
        "they|them": these_people,
        TOPIC: topic,
        "your ring-bearer": Ref(Subject.ALL, that(side=Side.YOURS, all_status=Status.RING_BEARER)),
    },
)
rules("them", {"[each of | all of | both of] them": them})
rules(
    "its",
    {
        "its": _its,
        "his|her": this,
        "<it> 's": lambda context, ref: ref,
        "<target> 's": lambda context, ref: ref,
    },
)
rules(
    "player",
    {
        "you": YOU,
        "(each | an | the | any) opponent": lambda context: context.mention(OPPONENT),
        "an opponent of your choice": lambda context: context.mention(OPPONENT),
        "each other player": other_player,
        "each of <whose> opponents": lambda context, side: context.mention(
            OPPONENT if side == Side.YOURS else replace(YOU, narrowed=True)
        ),
        "[the] defending player": lambda context: context.mention(
            next((ref for ref in context.mentions if ref is YOU_DEFENDING), OPPONENT)
        ),
        "(your opponents | each of your opponents | opponents)": lambda context: context.mention(
            OPPONENT
        ),
        "(each player | players | all players)": EACH_PLAYER,
        "you and (target | that | each) opponent|player each": EACH_PLAYER,
        "that|the player": that_player,
        "that opponent": OPPONENT,
        "(enchanted player | enchanted opponent | the chosen player)": lambda context: (
            context.mention(OPPONENT)
        ),
        "[up to one | any number of] target opponent(s) [each]": lambda context: context.target(
            OPPONENT.kind
        ),
        "target player": lambda context: context.target(terms.player()),
        "up to one target player": lambda context: context.target(terms.player(), 0),
        "two target players [each]": EACH_PLAYER,
        "(any number of | up to two) target players [each]": lambda context: context.target(
            terms.player(), 0, 2
        ),
        "its controller|owner": lambda context: controller_of(context, it(context)),
        "(<it> | <target>) 's controller|owner": controller_of,
        "the controller|owner of (<it> | <target>)": controller_of,
        "they": they,
    },
)
rules(
    "who",
    {
        "<player>": lambda context, player: (
            Side.EITHER if player == EACH_PLAYER else context.side_of(player)
        ),
        "a player": Side.EITHER,
        "who": lambda context: context.side_of(context.actor),
    },
)
rules(
    "whose",
    {
        "your": Side.YOURS,
        "(their | his or her)": lambda context: context.side_of(
            context.actor
            if context.actor.is_player and context.actor is not YOU
            else that_player(context)
        ),
        "<who> 's|'": lambda context, side: side,
        "each player's": Side.EITHER,
    },
)


def _with_side(context: Context, kind: Filters, side: int) -> Ref:
    """ "The creature you control", of two targets."""
    return context.recall(
        lambda ref: (
            bool(ref.slots) and _could_be(ref, kind) and all(one.side == side for one in ref.kind)
        )
    )


rules(
    "it",
    {
        "the <head> you control": lambda context, kind: _with_side(context, kind, Side.YOURS),
        "the <head> (you don't control | an opponent controls)": lambda context, kind: _with_side(
            context, kind, Side.THEIRS
        ),
    },
)


@rule(
    "it",
    "the <head> you chose or the card you revealed",
    "the chosen <head> or card",
)
def chosen_or_revealed(context: Context, kind: Filters) -> Ref:
    """For a cost that can be paid in either way."""
    return context.recall(lambda ref: ref.subject == Subject.IT and not ref.plural)
