"""What is known while one ability is read: its targets, and what its pronouns can mean."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from draftbot.cards.card import Face
from draftbot.games.magic.description import (
    ONE,
    Amount,
    Definition,
    Effect,
    Filter,
    Filters,
    Target,
)
from draftbot.games.magic.parser import terms
from draftbot.games.magic.parser.glossary import Glossary
from draftbot.games.magic.parser.grammar import Phrase, Unsupported
from draftbot.games.magic.parser.text import Line, Sentence, unmarked
from draftbot.games.magic.vocabulary import (
    CONTROLLER_OF,
    TARGET_SLOTS,
    TARGETS,
    Duration,
    EffectFlag,
    Op,
    Side,
    Subject,
    Zone,
)

Effects = list[Effect]
MOST_VARIANTS = 32
ANY_NUMBER = 99
_MOST_STEPS = 40_000
_T = TypeVar("_T")


@dataclass(frozen=True)
class Ref:
    """The objects or players that some words refer to."""

    subject: int
    kind: Filters = ()
    """What they are known to be. For `Subject.ALL`, this is what picks them out."""
    plural: bool = False
    setup: tuple[Effect, ...] = ()
    """A choice or a look that has yet to happen."""
    narrowed: bool = False
    """Only those of the subject that fit `kind` are meant."""
    register: int = 0
    """For `Subject.IT`, which filling of it."""
    is_outer: bool = False
    """It was mentioned by the ability that set up the trigger being read."""
    is_implied: bool = field(default=False, compare=False)
    """Only what a keyword action is short for mentions it, so a bare "it" means something else."""

    @property
    def filters(self) -> Filters:
        return self.kind if self.narrowed or self.subject == Subject.ALL else ()

    @property
    def is_player(self) -> bool:
        return bool(self.kind) and all(one.zones == terms.PLAYERS for one in self.kind)

    @property
    def slots(self) -> list[int]:
        return [n for n in range(TARGET_SLOTS) if self.subject & TARGETS and self.subject >> n & 1]

    @property
    def one(self) -> int:
        """Its subject, for what the engine can read or do for only one object."""
        if self.plural or self.setup or self.subject == Subject.ALL:
            raise Unsupported
        return self.subject

    def each(self) -> list["Ref"]:
        """One by one, where the engine can tell them apart."""
        if self.subject == Subject.ALL and self.kind == terms.player():
            return [YOU, OPPONENT]
        base = self.subject & (TARGETS | CONTROLLER_OF)
        return [replace(self, subject=base | 1 << n, plural=False) for n in self.slots] or [self]


YOU = Ref(Subject.YOU, terms.player(Side.YOURS))
OPPONENT = Ref(Subject.OPPONENT, terms.player(Side.THEIRS))
YOU_DEFENDING = replace(YOU, narrowed=True)
"""Told from other mentions of you by its identity."""
_UNKNOWN = Ref(Subject.IT, register=-1)


def _with_bounds_counted(kind: Filters) -> tuple[Effects, Filters]:
    """A choice overwrites "it", so a bound that is about "it" has to be kept in X."""
    bounds = {term for one in kind for term in (one.low_plus, one.high_plus) if term}
    if not (about_it := {term for term in bounds if term.subject == Subject.IT}):
        return [], kind
    if len(bounds) > 1:
        raise Unsupported
    (x,) = terms.X
    return [Effect(Op.SET_X, amount=tuple(about_it))], tuple(
        replace(one, low_plus=one.low_plus and x, high_plus=one.high_plus and x) for one in kind
    )


@dataclass
class Reading:
    """What all the abilities of one card share."""

    glossary: Glossary = field(default_factory=Glossary)
    ignored: list[str] = field(default_factory=list)
    steps: int = 0

    def leave_out(self, words: str) -> None:
        if (words := unmarked(words)) not in self.ignored:
            self.ignored.append(words)


@dataclass
class Options:
    """Which way each decision goes in one variant of an ability, as an odometer."""

    taken: list[int] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)

    def pick(self, count: int) -> int:
        self.counts.append(count)
        if len(self.taken) < len(self.counts):
            self.taken.append(0)
        return self.taken[len(self.counts) - 1]

    def next(self) -> "Options | None":
        for at in reversed(range(len(self.counts))):
            if self.taken[at] + 1 < self.counts[at]:
                return Options([*self.taken[:at], self.taken[at] + 1])
        return None


@dataclass
class Context:
    reading: Reading
    face: Face
    names: tuple[str, ...]
    printed: Definition
    """What has the ability: the face or a token."""
    door: int = 0
    depth: int = 0
    """How deep in quotes and reminder text it is."""
    keyword_cost: Phrase | None = None
    """What "its flashback cost" means in a reminder."""
    keyword_arguments: str = ""
    """What follows the keyword whose reminder is being read."""
    options: Options | None = None
    paid: frozenset[str] | None = None
    """The optional and alternative costs. Known for a spell, as each way to cast it is a variant."""
    is_static: bool = False
    zone: int = Zone.BATTLEFIELD
    """Where the ability works."""
    has_x: bool = False
    x: Phrase | None = None
    known_x: int | None = None
    """An X that is in no mana cost. Each of its values is a variant."""
    rounding: str = ""
    """Which way a half goes, where the end of the clause says so."""
    bound: Amount | None = None
    """A filter's bound that takes counting. X is set to it before anything else happens."""
    counted: Ref | None = None
    """What "for each" last counted, which "those creatures" can mean."""
    counted_counters: tuple[int, Ref] | None = None
    """The kind and the holder that "those counters" means."""
    duration: int = Duration.FOREVER
    has_duration: bool = False
    """Whether the sentence began with one, which tells "for as long as" from "at once"."""
    actor: Ref = YOU
    """The subject of the verb being read."""
    topic: Ref | None = None
    """In the text that a keyword action stands for, the object that does it or undergoes it."""
    targets: tuple[Target, ...] = ()
    mentions: tuple[Ref, ...] = ()
    register: int = 0
    partial: int | None = None
    """A filling of "it" that holds only some of what the text spoke of."""
    affected: Ref | None = None
    """What was last moved: "destroyed this way"."""
    offered: int | None = None
    """The filling of "it" that the last "may" would bring about."""
    died: Ref | None = None
    revealed: Ref | None = None
    """The cards that were picked to be revealed, from among more that were looked at."""
    did: Amount | None = None
    """Whether the last action happened."""
    that_much: Amount | None = None
    reused: tuple[Amount, ...] = ()
    """What "X" and "that much" have stood for. Each is worked out only once."""
    difference: Amount | None = None
    """Between the two sides of the last comparison."""
    last_damage: tuple[Ref, Ref] | None = None
    last_token: Effect | None = None
    possible: Amount | None = None
    """Whether the last action can be done, where its effects do not show that."""
    is_cost: bool = False
    at_casting: Amount = ONE
    """What has to hold for this variant of a spell to be the one that is cast."""
    after_keyword: list[Sentence] = field(default_factory=list)
    """The rest of the line, which a rule may take for itself."""
    holder: Definition | None = None
    """The token whose abilities are being listed."""
    later: list[Sentence] = field(default_factory=list)
    """The sentences that belong to the delayed trigger being read."""
    card_place: Filters = ()
    """Where cards are, if their own words do not say."""
    before_branch: "Context | None" = None
    """As things stood before the last "if" or "may", which is where "otherwise" goes on from."""
    settled: bool | None = None
    """The last "if", where the variant decides it."""
    rows: tuple[Line, ...] = ()
    """The table that follows a roll of a die."""
    remembered: list[Ref] | None = None
    """In a delayed trigger, the one object of the outer ability that it has referred to."""
    is_delayed: bool = False
    """Unlike a reflexive trigger, it has a source of its own."""

    def spend(self) -> None:
        self.reading.steps += 1
        if self.reading.steps > _MOST_STEPS:
            raise Unsupported

    def fresh(self, **changes: Any) -> "Context":
        """For another ability of the same object."""
        new = Context(self.reading, self.face, self.names, self.printed, self.door, self.depth)
        new.keyword_cost, new.has_x = self.keyword_cost, bool(self.face.cost.x_count)
        new.keyword_arguments = self.keyword_arguments
        return replace(new, **changes)

    def of_token(self, token: Definition) -> "Context":
        has_own_name = token.label != " ".join(token.subtypes) and token.label[:1].isupper()
        names = (token.label,) if has_own_name else ()
        return self.fresh(face=Face(token.label), names=names, printed=token, has_x=False)

    def saved(self) -> "Context":
        return copy(self)

    def restore(self, saved: "Context") -> None:
        vars(self).update(vars(saved))

    def go_back_to(self, earlier: "Context") -> None:
        """For effects that happen in place of those read since. Their targets are still chosen."""
        newer = self.mentions[len(earlier.mentions) :]
        kept = tuple(ref for ref in newer if ref.subject not in (Subject.IT, Subject.LOOKED_AT))
        self.mentions, self.register = earlier.mentions + kept, earlier.register
        self.affected, self.that_much = earlier.affected, earlier.that_much

    def with_bound(self, effects: Effects) -> tuple[Effect, ...]:
        if self.bound is None or not effects:
            return tuple(effects)
        if any(effect.op in (Op.SET_X, Op.ROLL) for effect in effects):
            raise Unsupported
        return (Effect(Op.SET_X, amount=self.bound, how=EffectFlag.AT_ONCE), *effects)

    def forget(self) -> None:
        """After words that were left out, a pronoun may mean something in them."""
        self.mentions, self.died, self.counted = (_UNKNOWN,), None, None

    def forget_looked_at(self) -> None:
        self.mentions = tuple(
            replace(ref, subject=Subject.IT, register=-1)
            if ref.subject == Subject.LOOKED_AT
            else ref
            for ref in self.mentions
        )

    def lose_track(self) -> None:
        """After several moves, of which the engine has only the last at hand."""
        self.affected, self.partial = None, self.register

    @contextmanager
    def using(self, **changes: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        try:
            yield
        finally:
            vars(self).update(before)

    def variants(self, read: Callable[["Context"], _T], words: str) -> list[_T]:
        """The result of `read` for each way that its calls of `option` can go."""
        found: list[_T] = []
        options: Options | None = Options()
        while options and len(found) < MOST_VARIANTS:
            found.append(read(replace(self, options=options)))
            options = options.next()
        if options:
            self.reading.leave_out(words)
        return [variant for at, variant in enumerate(found) if variant not in found[:at]]

    def option(self, choices: list[_T]) -> _T:
        """A decision made as the ability is announced. Each choice gives a variant of it."""
        if len(choices) == 1:
            return choices[0]
        if self.options is None or not choices:
            raise Unsupported
        return choices[self.options.pick(len(choices))]

    @property
    def this(self) -> Ref:
        kind = (Filter(1 << self.zone, Side.YOURS),)
        return Ref(Subject.SELF, kind, is_outer=self.is_delayed)

    def mention(self, ref: Ref) -> Ref:
        self.mentions = (*self.mentions, ref)
        return ref

    def target(self, kind: Filters, fewest: int = 1, most: int = 1) -> Ref:
        room = TARGET_SLOTS - len(self.targets)
        if not any(one.zones for one in kind):
            kind = terms.intersect(kind, self.card_place)
        if self.is_static or room < max(fewest, 1) or not all(one.zones for one in kind):
            raise Unsupported
        if room < most < ANY_NUMBER:
            self.reading.leave_out(f"more than {TARGET_SLOTS} targets")
        subject, filters = TARGETS, kind
        # Slots with the very same filter must differ, which holds for one word "target" only.
        while any(target.filters == filters for target in self.targets):
            filters = (*filters, kind[0])
        for number in range(min(most, room)):
            subject |= 1 << len(self.targets)
            self.targets += (Target(filters, optional=number >= fewest),)
        is_opponent = kind == OPPONENT.kind
        return self.mention(OPPONENT if is_opponent else Ref(subject, kind, plural=most > 1))

    def fill(self, kind: Filters, plural: bool) -> Ref:
        """Note that the effect just read leaves these objects as `Subject.IT`."""
        self.register += 1
        return self.mention(Ref(Subject.IT, kind, plural, register=self.register))

    def recall(self, fits: Callable[[Ref], bool]) -> Ref:
        """The last thing mentioned that a pronoun can mean."""
        for ref in reversed(self.mentions):
            if fits(ref):
                return self.reach(self.mention(ref))
        raise Unsupported

    def reach(self, ref: Ref) -> Ref:
        """Raises Unsupported if the engine no longer has these objects at hand."""
        if ref.is_outer:
            # A delayed trigger is told of one object or group, as its event's subject.
            if self.remembered is None or (self.remembered or [ref])[0].subject != ref.subject:
                raise Unsupported
            self.remembered[:] = [ref]
            return Ref(Subject.EVENT | ref.subject & CONTROLLER_OF, ref.kind)
        if ref.subject & ~CONTROLLER_OF == Subject.IT and ref.register != self.register:
            raise Unsupported
        return ref

    def side_of(self, ref: Ref) -> int:
        """Whose it is. For a target that may be anyone's, each side is a variant."""
        if len(ref.slots) == 1:
            slot = ref.slots[0]
            target = self.targets[slot]
            if not any(one.side for one in target.filters):
                sided = terms.on_side(target.filters, self.option([Side.THEIRS, Side.YOURS]))
                target = replace(target, filters=sided)
                self.targets = (*self.targets[:slot], target, *self.targets[slot + 1 :])
            ref = replace(ref, kind=target.filters)
        sides = {one.side for one in ref.kind}
        if len(sides) != 1 or Side.EITHER in sides:
            raise Unsupported
        return sides.pop()

    def take(self, ref: Ref) -> tuple[Effects, Ref]:
        """The effects that pick the objects out, if any are needed, and the objects then."""
        if ref.setup and self.card_place and not any(one.zones for one in ref.kind):
            ref = replace(ref, kind=terms.intersect(ref.kind, self.card_place))
        if (ref.setup or ref.subject == Subject.ALL) and not all(one.zones for one in ref.kind):
            raise Unsupported
        if not ref.setup:
            return [], ref
        *before, last = ref.setup
        if last.op != Op.CHOOSE:
            return list(ref.setup), self.mention(replace(ref, setup=()))
        chooser, kind = self.actor if self.actor.is_player else YOU, ref.kind
        if chooser != YOU and any(one.side for one in kind) and not ref.narrowed:
            # A choice's filter is read from the chooser's side.
            kind = kind if self.side_of(chooser) == Side.YOURS else terms.flipped(kind)
        counting, kind = _with_bounds_counted(kind)
        before += counting
        choice = replace(last, subject=chooser.one, filters=kind)
        known = ref.kind if chooser == YOU or not ref.narrowed else terms.on_side(kind, 0)
        return [*before, choice], self.fill(known, ref.plural)

    def on(self, ref: Ref, *effects: Effect) -> Effects:
        """These effects, done to these objects."""
        setup, ref = self.take(ref)
        self.did = terms.DID if setup else None
        if ref.slots:
            self.did = terms.matching(ref.subject & ~CONTROLLER_OF, terms.ANYTHING)
        return setup + [
            replace(one, subject=ref.subject, filters=terms.intersect(ref.filters, one.filters))
            for one in effects
        ]

    def move(self, ref: Ref, effect: Effect, zone: int) -> Effects:
        """An effect that changes zones, after which pronouns mean the objects in their new one."""
        if ref.is_player:
            raise Unsupported
        *setup, effect = self.on(ref, effect)
        kind = terms.arrived(ref.kind, zone, bool(effect.how & EffectFlag.UNDER_YOU))
        if ref.setup and ref.narrowed and self.actor.is_player and self.actor != YOU:
            # Its side was that of the player who chose it.
            kind = kind if effect.how & EffectFlag.UNDER_YOU else terms.on_side(kind, Side.EITHER)
        if self.revealed and ref.narrowed and not setup and effect.subject == Subject.IT:
            # The others that were revealed are still to be dealt with.
            return [replace(effect, how=effect.how | EffectFlag.ASIDE)]
        if effect.subject in (Subject.IT, Subject.ALL, Subject.LOOKED_AT):
            self.affected = self.fill(kind, ref.plural)
        else:
            if any(
                one.subject == Subject.IT and one.register == self.register for one in self.mentions
            ):
                effect, self.affected = replace(effect, how=effect.how | EffectFlag.ASIDE), None
            else:
                self.register += 1
                self.affected = Ref(Subject.IT, kind, ref.plural, register=self.register)
            self.mention(replace(ref, kind=kind, narrowed=False))
        if self.affected:
            moved = terms.matching(Subject.IT, terms.ANYTHING)
            # "That many" is never the one object that the text has just named.
            is_of_event = self.that_much == terms.EVENT_AMOUNT and not ref.plural
            self.that_much, self.did = self.that_much if is_of_event else moved, self.did or moved
        return [*setup, effect]
