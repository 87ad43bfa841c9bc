"""Keyword abilities. Most are defined by the rules text that they are short for."""

import re
from collections.abc import Callable
from dataclasses import replace

from draftbot.games.magic.description import (
    HIGHEST,
    Ability,
    Definition,
    Effect,
    Filters,
)
from draftbot.games.magic.parser import designations, stock, terms
from draftbot.games.magic.parser.branching import can_be_done, when
from draftbot.games.magic.parser.context import OPPONENT, Context
from draftbot.games.magic.parser.grammar import Phrase, Unsupported, rule, rules
from draftbot.games.magic.parser.lines import holding, read_text
from draftbot.games.magic.parser.parts import Cost, Parts, having
from draftbot.games.magic.parser.rules.costs import mana_cost
from draftbot.games.magic.parser.terms import constant, that
from draftbot.games.magic.parser.text import plain, without_reminders, words_of
from draftbot.games.magic.vocabulary import (
    COLOR_TRAITS,
    SPELL_TYPES,
    Counter,
    Duration,
    EffectFlag,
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
)

_SORCERY = "Activate only as a sorcery."
_OWN_BURIAL = "Exile this card from your graveyard"
BY_ALTERNATIVE = "if its other cost was paid"
# `$1` and `$2` stand for the words of the keyword's parts.
_SHORT_FOR = {
    "afflict <number>": "Whenever this creature becomes blocked, defending player loses $1 life.",
    "afterlife <number>": "When this creature dies, create $1 1/1 white and black Spirit creature tokens with flying.",
    "affinity for <kind>": "This spell costs {1} less to cast for each $1 you control.",
    "annihilator <number>": "Whenever this creature attacks, defending player sacrifices $1 permanents.",
    "awaken <number> <keyword_cost>": "You may cast this spell for $2.\nIf its other cost was paid, put $1 +1/+1 counters on target land you control and it becomes a 0/0 Elemental creature with haste.",
    "bargain": "As an additional cost to cast this spell, you may sacrifice an artifact, enchantment, or token.",
    "battle cry": "Whenever this creature attacks, each other attacking creature gets +1/+0 until end of turn.",
    "blitz <keyword_cost>": f"You may cast this spell for $1.\nThis creature has haste {BY_ALTERNATIVE}.\nWhen this creature dies, {BY_ALTERNATIVE}, draw a card.\nAt the beginning of the end step, {BY_ALTERNATIVE}, sacrifice this creature.",
    "bloodthirst <number>": "If an opponent was dealt damage this turn, this creature enters with $1 +1/+1 counters on it.",
    "bushido <digits>": "Whenever this creature blocks or becomes blocked, it gets +$1/+$1 until end of turn.",
    "buyback <keyword_cost>": "As an additional cost to cast this spell, you may $1.\nIf it was kicked, return this spell to its owner's hand.",
    "casualty <number>": "As you cast this spell, you may sacrifice a creature with power $1 or greater. When you do, copy this spell.",
    "changeling": "This card is every creature type.",
    "dash <keyword_cost>": f"You may cast this spell for $1.\nThis creature has haste {BY_ALTERNATIVE}.\nAt the beginning of the end step, {BY_ALTERNATIVE}, return this creature to its owner's hand.",
    "decayed": "This creature can't block.\nWhenever this creature attacks, sacrifice it at end of combat.",
    "devoid": "This card has no color.",
    "embalm <keyword_cost>": f"$1, {_OWN_BURIAL}: Create a token that's a copy of it, except it's a white Zombie in addition to its other types. {_SORCERY}",
    "enlist": "Whenever this creature attacks, you may tap a nonattacking untapped creature you control without summoning sickness. If you do, this creature gets +X/+0 until end of turn, where X is the tapped creature's power.",
    "equip <keyword_cost>": f"$1: Attach this permanent to target creature you control. {_SORCERY}",
    "equip <keyword_cost> or <keyword_cost>": "Equip $1\nEquip $2",
    "equip <kind> <keyword_cost>": f"$2: Attach this permanent to target $1 you control. {_SORCERY}",
    "eternalize <keyword_cost>": f"$1, {_OWN_BURIAL}: Create a token that's a copy of it, except it's a 4/4 black Zombie in addition to its other types. {_SORCERY}",
    "evoke <keyword_cost>": f"You may $1 rather than pay this spell's mana cost.\nWhen this creature enters, {BY_ALTERNATIVE}, sacrifice it.",
    "evolve": "Whenever another creature you control enters, if it has greater power or toughness than this creature, put a +1/+1 counter on this creature.",
    "exalted": "Whenever a creature you control attacks alone, that creature gets +1/+1 until end of turn.",
    "extort": "Whenever you cast a spell, you may pay {W/B}. If you do, each opponent loses 1 life and you gain 1 life.",
    "fabricate <number>": "When this creature enters, put $1 +1/+1 counters on it or create $1 1/1 colorless Servo artifact creature tokens.",
    "fear": "This creature can't be blocked except by artifact creatures or black creatures.",
    "for mirrodin": "When this permanent enters, create a 2/2 red Rebel creature token, then attach this permanent to it.",
    "increment": "Whenever you cast a spell, if the amount of mana you spent is greater than this creature's power or toughness, put a +1/+1 counter on this creature.",
    "ingest": "Whenever this creature deals combat damage to a player, that player exiles the top card of their library.",
    "job select": "When this permanent enters, create a 1/1 colorless Hero creature token, then attach this permanent to it.",
    "jump-start": "You may cast this card from your graveyard by discarding a card in addition to paying its other costs. Then exile it.",
    "kicker <keyword_cost>": "As an additional cost to cast this spell, you may $1.",
    "living weapon": "When this permanent enters, create a 0/0 black Phyrexian Germ creature token, then attach this permanent to it.",
    "mentor": "Whenever this creature attacks, put a +1/+1 counter on target attacking creature with lesser power.",
    "mobilize <number>": "Whenever this creature attacks, create $1 tapped and attacking 1/1 red Warrior creature tokens. Sacrifice those tokens at the beginning of the next end step.",
    "modular <number>": "This creature enters with $1 +1/+1 counters on it.\nWhen this creature dies, you may put its counters on target artifact creature.",
    "multikicker <keyword_cost>": "As an additional cost to cast this spell, you may $1 any number of times.",
    "offspring <keyword_cost>": "As an additional cost to cast this spell, you may $1.\nWhen this creature enters, if it was kicked, create a token that's a copy of it, except it's 1/1.",
    "outlast <keyword_cost>": f"$1, {{T}}: Put a +1/+1 counter on this creature. {_SORCERY}",
    "persist": "When this creature dies, if it had no -1/-1 counters on it, return it to the battlefield with a -1/-1 counter on it.",
    "prowess": "Whenever you cast a noncreature spell, this creature gets +1/+1 until end of turn.",
    "reconfigure <keyword_cost>": f"$1: Attach this permanent to another target creature you control. {_SORCERY}\nAs long as this permanent is attached to a creature, it isn't a creature.",
    "reinforce <number> <keyword_cost>": "$2, Discard this card: Put $1 +1/+1 counters on target creature.",
    "renown <number>": "Whenever this creature deals combat damage to a player, monstrosity $1.",
    "rebound": "If you cast this spell from your hand, exile it as it resolves. At the beginning of your next upkeep, you may cast this card without paying its mana cost.",
    "replicate <keyword_cost>": "Multikicker $1\nWhen you cast this spell, if it was kicked, copy it for each time it was kicked.",
    "retrace": "You may cast this card from your graveyard by discarding a land card in addition to paying its other costs.",
    "riot": "As this creature enters, put a +1/+1 counter on it or put a haste counter on it.",
    "scavenge <keyword_cost>": f"$1, {_OWN_BURIAL}: Put X +1/+1 counters on target creature, where X is this card's power. {_SORCERY}",
    "spectacle <keyword_cost>": "You may cast this spell for $1 if an opponent lost life this turn.",
    "squad <keyword_cost>": "Multikicker $1\nWhen this creature enters, if it was kicked, create a token that's a copy of it for each time it was kicked.",
    "surge <keyword_cost>": "You may cast this spell for $1 if you've cast a spell this turn.",
    "teamwork <number>": "As an additional cost to cast this spell, you may tap any number of creatures you control with total power $1 or more.",
    "undying": "When this creature dies, if it had no +1/+1 counters on it, return it to the battlefield with a +1/+1 counter on it.",
    "unearth <keyword_cost>": f"$1: Return this card from your graveyard to the battlefield. It gains haste. Exile it at the beginning of the next end step. If it would leave the battlefield, exile it instead of putting it anywhere else. {_SORCERY}",
    "unleash": "As this creature enters, you may put a +1/+1 counter on it.\nThis creature can't block as long as it has a +1/+1 counter on it.",
    "web-slinging <keyword_cost>": "You may cast this spell for $1 if you also return a tapped creature you control to its owner's hand.",
    "hideaway <number>": "When this permanent enters, look at the top $1 cards of your library, exile one face down, then put the rest on the bottom in a random order.",
}  # fmt: skip


def words_of_part(part: Phrase, before: str) -> str:
    """Mana alone is paid where the text wants an action."""
    text = part.sentence.part(part.start + (part.words[0] == "--"), part.end).text
    return f"pay {text}" if text.startswith("{") and before.endswith("may ") else text


def _expanding(template: str) -> Callable[..., Parts]:
    def meaning(
        context: Context, first: Phrase | None = None, second: Phrase | None = None
    ) -> Parts:
        parts = [part for part in (first, second) if part]
        text = re.sub(
            r"\$(\d)",
            lambda found: words_of_part(parts[int(found[1]) - 1], template[: found.start()]),
            template,
        )
        if context.x:
            text = text.replace(".", f", where X is {context.x.text}.", 1)
        if ":" in template:
            text = " ".join([text, *(f"{sentence.text}." for sentence in context.after_keyword)])
            context.after_keyword = []
        return read_text(holding(context), text)

    return meaning


rules("keyword", {wording: _expanding(template) for wording, template in _SHORT_FOR.items()})
rules("keyword_cost", {"<mana>": mana_cost, "(-- | —) <cost>": lambda context, cost: cost})
rules(
    "keyword",
    {
        "<keyword_trait>": lambda context, trait: Parts(trait),
        "convoke": Parts(casting_rules=Rule.CONVOKE),
        "improvise": Parts(casting_rules=Rule.IMPROVISE),
        "partner": Parts(),
        "infect": Parts(Trait.WITHER | RareTrait.INFECTIOUS),
        "enchant <kind>": lambda context, kind: Parts(enchants=kind),
        "start your engines": having(designations.START_YOUR_ENGINES),
        "ascend": having(designations.ASCEND),
        "storied": having(designations.STORIED),
        "daybound": Parts(RareTrait.DAYBOUND, abilities=(designations.DAYBOUND,)),
        "nightbound": Parts(RareTrait.NIGHTBOUND),
        "shroud": Parts(Trait.HEXPROOF | RareTrait.SHROUD),
        "protection from <protected:and>": lambda context, kinds: _protection(Rule.PROTECTS, kinds),
        "hexproof from <protected:and>": lambda context, kinds: _protection(Rule.HIDES, kinds),
        "toxic <number>": lambda context, count: having(
            stock.trigger(
                Event.HITS_PLAYER,
                terms.THIS,
                stock.counters(Subject.OPPONENT, Counter.POISON, count),
                rules=Rule.NO_STACK,
            )
        ),
        "firebending <number>": lambda context, count: having(
            stock.trigger(
                Event.ATTACKS,
                terms.THIS,
                Effect(Op.ADD_MANA, Subject.YOU, count, Trait.MAKES_RED),
                stock.BENDING,
            )
        ),
        "storm": having(stock.on_casting(Effect(Op.COPY_SPELL, amount=stock.EARLIER_SPELLS))),
        "cascade": having(stock.on_casting(*stock.cascade(Subject.SELF))),
        "@(plainswalk | islandwalk | swampwalk | mountainwalk | forestwalk)": lambda context, word: (
            read_text(
                holding(context),
                f"This creature can't be blocked as long as an opponent controls a {word.removesuffix('walk').title()}.",
            )
        ),
        "exploit": having(stock.exploiting()),
        "training": having(stock.TRAINING),
    },
)
rules(
    "protected",
    {
        "[from] <quality>": lambda context, kind: kind,
        "[from] <subtype> creatures": lambda context, name: that(
            all_traits=Trait.CREATURE, any_subtypes=(name,)
        ),
        "[from] everything": that(),
        "[from] (each of your opponents | your opponents)": that(side=Side.THEIRS),
        "[from] all|each color(s)": that(any_traits=COLOR_TRAITS),
    },
)


def _protection(rules_: int, kinds: list[Filters]) -> Parts:
    sources = tuple(one for kind in kinds for one in kind)
    return Parts(
        RareTrait.GUARDED, abilities=(Ability(Kind.EVASION, rules=rules_, filters=sources),)
    )


@rule("keyword", "craft with [<digits>] <kind> <mana>")
def craft(context: Context, count: int | None, kind: Filters, mana: str) -> Parts:
    others = terms.on_side(terms.intersect(kind, that(relation=Relation.OTHER)), Side.YOURS)
    materials = Effect(
        Op.CHOOSE,
        Subject.YOU,
        constant(count or 1),
        filters=others + terms.in_zone(others, Zone.GRAVEYARD),
    )
    paying = [
        materials,
        stock.move(Subject.IT, Zone.EXILE, EffectFlag.LINKED),
        stock.move(Subject.SELF, Zone.EXILE),
    ]
    effects = (
        *paying,
        stock.COSTS_PAID,
        stock.move(Subject.SELF, Zone.BATTLEFIELD, EffectFlag.TRANSFORMED),
    )
    return having(
        Ability(
            Kind.ACTIVATED, effects, mana=mana, condition=can_be_done(paying, Subject.YOU, True)
        )
    )


@rule("keyword", "@(cycling | basic landcycling) <keyword_cost>", "<typecycling> <keyword_cost>")
def cycling(context: Context, name: str, cost: Phrase) -> Parts:
    wanted = name.removesuffix("cycling")
    effect = (
        f"Search your library for a {wanted} card, reveal it, put it into your hand, then shuffle."
        if wanted
        else "Draw a card."
    )
    (ability, *_) = read_text(
        context.fresh(), f"{words_of_part(cost, '')}, Discard this card: {effect}"
    ).abilities
    paid_at = ability.effects.index(stock.COSTS_PAID)
    cycled = (
        *ability.effects[:paid_at],
        Effect(Op.ANNOUNCE, value=Event.IS_CYCLED),
        *ability.effects[paid_at:],
    )
    return having(replace(ability, effects=cycled))


@rule("keyword", "ward <keyword_cost>")
def ward(context: Context, price: Phrase) -> Parts:
    inner = context.fresh(actor=OPPONENT)
    inner.mention(OPPONENT)
    inner.x = context.x
    (cost, *others) = inner.variants(price, price.text)
    if "{X}" in cost.mana or len(others) > 1:
        raise Unsupported
    if others:
        return having(_ward_either_way(*sorted((cost, *others), key=lambda one: bool(one.mana))))
    possible = can_be_done(list(cost.effects), Subject.OPPONENT, True)
    return having(stock.ward(cost.mana, possible, cost.effects, cost.rules))


def _ward_either_way(deed: Cost, mana: Cost) -> Ability:
    if deed.mana or mana.effects:
        raise Unsupported
    first = stock.ward(mana.mana)
    second = stock.ward("", can_be_done(list(deed.effects), Subject.OPPONENT, True), deed.effects)
    refused = when(terms.negated(terms.DID), list(second.effects))
    return replace(first, effects=(first.effects[0], *refused))


@rule("keyword", "@(crew | saddle) <digits>")
def crew(context: Context, verb: str, power: int) -> Parts:
    if verb == "saddle":
        return having(stock.tap_creatures_for(power, Effect(Op.MARK, value=Status.SADDLED), 0))
    animate = stock.modify(Subject.SELF, traits=Trait.CREATURE, duration=Duration.THIS_TURN)
    is_once = bool(context.after_keyword) and context.after_keyword[0] == words_of(
        "activate only once each turn"
    )
    context.after_keyword = context.after_keyword[is_once:]
    return having(
        stock.tap_creatures_for(
            power, animate, Rule.INSTANT_SPEED | (Rule.ONCE_A_TURN if is_once else 0)
        )
    )


@rule("keyword", "station")
def station(context: Context) -> Parts:
    """It is not offered once the card's highest threshold is reached."""
    last = max(
        map(int, re.findall(r"^(?:STATION )?(\d{1,2})\+", context.face.text, re.MULTILINE)),
        default=HIGHEST,
    )
    text = f"Tap another untapped creature you control with power 1 or greater: Put X charge counters on this permanent, where X is the tapped creature's power. {_SORCERY}"
    (ability,) = read_text(context.fresh(), text).abilities
    lacks = terms.at_least(constant(last - 1), terms.measure(Measure.COUNTERS, value=Counter.OTHER))
    return having(replace(ability, condition=terms.both(lacks, ability.condition)))


@rule("keyword", "gift a|an @(card | tapped fish | food | treasure | octopus)")
def gift(context: Context, what: str) -> Parts:
    gifts = {
        "card": "draws a card",
        "tapped fish": "creates a tapped 1/1 blue Fish creature token",
        "octopus": "creates an 8/8 blue Octopus creature token",
    }
    given = f"an opponent {gifts.get(what, f'creates a {what.title()} token')} and you give a gift."
    start = "If" if context.printed.traits & SPELL_TYPES else "When this permanent enters, if"
    return Parts(optional_costs=(lambda each: Cost(),)) + read_text(
        context, f"{start} the gift was promised, {given}"
    )


rules("action", {"give a gift": [Effect(Op.ANNOUNCE, Subject.YOU, value=Event.GIVES_GIFT)]})


@rule("keyword", "backup <number>")
def backup(context: Context, count: Phrase) -> Parts:
    lending = "If that's another creature, it gains the following abilities until end of turn."
    return read_text(
        context,
        f"When this creature enters, put {count.text} +1/+1 counters on target creature. {lending}",
    )


@rule("ability", "the following ability|abilities")
def abilities_below(context: Context) -> Parts:
    """Those below the keyword on the card's first line that has a number."""
    lines = without_reminders(plain(context.face.text)).splitlines()
    first = next((at for at, line in enumerate(lines) if re.search(r"^[^:]* \d+$", line)), None)
    if first is None or not (below := "\n".join(lines[first + 1 :])):
        raise Unsupported
    return read_text(holding(context), context.reading.glossary.marked(below, context.names))


@rule("keyword_line", "<keyword> <next_keyword>* [, where x is <quantity>]")
def keyword_line(context: Context, first: Phrase, others: list[Phrase], x: Phrase | None) -> Parts:
    context.x = x
    return sum((keyword(context) for keyword in (first, *others)), Parts())


rules("next_keyword", {",|; <keyword>": lambda context, parts: parts})
rules("ability", {"<keyword>": lambda context, parts: parts})


@rule("ability", "<quote>")
def quote(context: Context, text: str) -> Parts:
    """Where a granted ability names the card that granted it, the engine has no way to find that."""
    inner = holding(context)
    if text.startswith("Equipped") and context.actor.subject == Subject.HOST:
        inner = replace(inner, printed=Definition("", Trait.EQUIPMENT))
    is_own = inner.printed == context.printed
    if (
        not is_own
        and not context.holder
        and not context.printed.traits & Trait.CREATURE
        and any(name in text for name in context.names)
    ):
        raise Unsupported
    return read_text(inner, text)
