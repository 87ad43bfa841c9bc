"""What pronouns mean while one ability is being lowered."""

from dataclasses import dataclass, field

from draftbot.games.magic.compiler.tree import Notes, Unsupported
from draftbot.games.magic.description import Amount, Filters, Target
from draftbot.games.magic.vocabulary import CONTROLLER_OF, TARGET_SLOTS, TARGETS, Side, Subject


@dataclass
class Context:
    notes: Notes
    text: str = ""
    """The face's rules text in lower case, for the few things that the tree leaves out."""
    name: str = ""
    mana_cost: str = ""
    kicked: bool | None = None
    """Known for a spell, each way of casting which is lowered on its own."""
    is_trigger: bool = False
    subject_died: bool = False
    watches_others: bool = False
    """It triggers as another permanent enters, so "if you cast it" is about that one."""
    door: int = 0
    takes_greatest: bool = False
    splits_pool: bool = False
    """Later clauses send each of the cards just looked at to a place of its own."""
    chose_from_hand: object = None
    """The parser's filter for a card just chosen from a revealed hand. It may state it again."""
    last_amount: Amount | None = None
    """"That much"."""
    this: int = Subject.SELF
    created: int = Subject.IT
    """These two differ in a delayed trigger, which is a thing of its own."""
    parent: int | None = None
    """"That creature": the last subject."""
    follows_cost: bool = False
    """`parent` began as what was given up to pay."""
    tracked: int = Subject.IT
    """"Those cards"."""
    group: Filters = ()
    """What `parent` or `tracked` means when it is `Subject.ALL`."""
    event_subject: int = Subject.EVENT
    """"That creature" in a trigger. After "blocks a creature" it is the `group` of foes."""
    triggering_player: int = Subject.EVENT | CONTROLLER_OF
    scoped_player: int | None = None
    """The player in turn, under "each player"."""
    chosen_side: int = Side.THEIRS
    """Whose things "target player controls" means: whichever suits the effect."""
    may_have_declined: bool = False
    targets: list[Target] = field(default_factory=list)

    def fresh(self, is_trigger: bool = False) -> "Context":
        """For an ability within this one."""
        return Context(self.notes, self.text, self.name, self.mana_cost, is_trigger=is_trigger)

    def add_targets(self, filters: Filters, fewest: int, most: int) -> int:
        if len(self.targets) + fewest > TARGET_SLOTS or len(self.targets) == TARGET_SLOTS:
            raise Unsupported(f"more than {TARGET_SLOTS} targets")
        if most > TARGET_SLOTS - len(self.targets):
            self.notes.add(f"targets beyond {TARGET_SLOTS}")
        subject = TARGETS
        for number in range(min(most, TARGET_SLOTS - len(self.targets))):
            subject |= 1 << len(self.targets)
            self.targets.append(Target(filters, optional=number >= fewest))
        return subject

    def that(self) -> int:
        if self.parent is None:
            raise Unsupported("a clause that refers to one left out")
        return self.parent
