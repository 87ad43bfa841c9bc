"""What is wrong, and apart from that what can be done about it.

The library says what would help, as data. Each front end has its own words for that: the terminal
names an option, and the page a menu.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple, Self


class Action(Enum):
    """Each value is its plain wording, which suits any front end. `{}` is a subject."""

    GIVE = "give {}"
    """An option, by its name in the Python API."""
    SET_TO = "set {} to {}"
    LEAVE_OUT = "leave {} out"
    REMOVE_STRAYS = "remove the cards of other sets"
    CHECK_NAME = "check the name"
    NAME_SET = "name the set"
    OTHER_SET = "name another set"
    MIX_SETS = "for a chaos draft or a cube, name the set CUSTOM"
    GIVE_CARDS = "give a file of the cards"
    FETCH = "fetch the set {}"
    FETCH_ANY = "if a set is missing, fetch it"
    FETCH_CUBE = "fetch the cube's list"
    ASK_FOR_A_PICK = "ask for a pick, which takes any pack"
    KEEP_DECK = "evaluate it, to have it rated as it is"
    BUILD_DECK = "choose its colours or have it optimised, to get a new deck from its cards"
    EVALUATE = "evaluate it"
    NAME_LOG = "name a log"
    FOLLOW_DRAFT = "draft in Arena while draftbot follows"
    FREE_SPACE = "free some space on that disk, and try again"
    MOVE_HOME = "choose a folder that can be written; DRAFTBOT_HOME moves draftbot's own"
    CHANGE = "change {}"
    RAISE = "raise {}"
    DELETE = "delete {}"
    REPLACE = "ask to replace {}"
    UPDATE_GRADES = "ask to update the grades, which keeps those of other cards"
    FETCH_AGAIN = "delete it, then fetch the set {} again"
    FETCH_GAMES = "fetch the set {} with its games"
    FETCH_PUBLIC_DATA = "for its public data sets, fetch the set"
    IMPORT_LOGS = "import its logs"
    STORE_GRADES = "store grades for {}"
    LOAD_EFFECTS = "replace it with an exported effect table of {}"
    FORECAST = "forecast {} again"
    RUN_LOOP = "install a new run of the self-play loop for {}"
    NAME_MODEL = "give the folder of a trained model"
    START_AFRESH = "to start afresh, train from scratch"
    INSTALL_MODEL = "install the model again"
    INSIST_ON_MODEL = "to use it all the same, install {} with force"
    COMPARE_MODEL = "to compare them, score {} on drafts that are new to both"
    UNINSTALL_MODEL = "uninstall the model of {}"
    INSTALL_EXTRA = "install draftbot with its {} extra"
    NAME_NETWORK = "give the folder of a trained network"
    TRAIN_NETWORK = "train a network for {} on your cards"
    TRAIN_DRAFTER = "train a drafter for {}"
    DRAFT_WITH = "draft with it as {}"
    PLAY_MATCH = "to see why, play a match of {}"

    def __call__(self, *subjects: str) -> "Remedy":
        return Remedy(self, subjects)


class Remedy(NamedTuple):
    action: Action
    subjects: tuple[str, ...] = ()


Wording = Callable[[Remedy], str]
"""A remedy as a command in lower case, or nothing if the front end cannot do that."""


def plainly(remedy: Remedy) -> str:
    return str(remedy.action.value).format(*remedy.subjects)


class Message(str):
    """A problem in whole sentences, and remedies of which any one will do. As text, it is plain."""

    __slots__ = ("problem", "remedies")
    problem: str
    remedies: tuple[Remedy, ...]

    def __new__(cls, problem: str, *remedies: Remedy) -> Self:
        if isinstance(problem, Message):
            remedies, problem = (*problem.remedies, *remedies), problem.problem
        message = super().__new__(cls, _joined(problem, remedies, plainly))
        message.problem, message.remedies = problem, remedies
        return message

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.problem, *self.remedies)


def framed(before: str, text: str, after: str = "") -> Message:
    """Unlike an f-string, it keeps the remedies."""
    message = Message(text)
    return Message(f"{before}{message.problem}{after}", *message.remedies)


def combined(separator: str, texts: Iterable[str]) -> Message:
    """Unlike `str.join`, it keeps the remedies."""
    messages = [Message(text) for text in texts]
    remedies = dict.fromkeys(remedy for message in messages for remedy in message.remedies)
    return Message(separator.join(message.problem for message in messages), *remedies)


def worded(text: str, wording: Wording) -> str:
    return _joined(text.problem, text.remedies, wording) if isinstance(text, Message) else text


def _joined(problem: str, remedies: tuple[Remedy, ...], wording: Wording) -> str:
    if not (ways := ", or ".join(dict.fromkeys(filter(None, map(wording, remedies))))):
        return problem
    gap = "\n" if "\n" in problem else " "
    return f"{problem}{gap}{ways[0].upper()}{ways[1:]}.".lstrip()
