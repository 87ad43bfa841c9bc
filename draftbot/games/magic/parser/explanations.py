"""Learning a set's own mechanics from its reminder text, and from what a user says of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from draftbot.cards.card import Card, Face
from draftbot.games.magic.parser.glossary import (
    MANA,
    PROPER_NAME,
    Example,
    Glossary,
    Mechanic,
    Sort,
    forms_of,
    mentions,
    split_heading,
    with_placeholders,
)
from draftbot.games.magic.parser.glosses import (
    as_a_kind,
    as_own_abilities,
    as_said_to_you,
    events_by_gerund,
    stem_of,
    without_glosses,
)
from draftbot.games.magic.parser.grammar import KNOWN_WORDS, can_start, parse
from draftbot.games.magic.parser.printed import KEYWORD_TRAITS
from draftbot.games.magic.parser.rules.amounts import COUNTERS_WITH_RULES
from draftbot.games.magic.parser.rules.creating import KNOWN_TOKENS
from draftbot.games.magic.parser.rules.keyword_actions import KEYWORD_ACTIONS
from draftbot.games.magic.parser.text import (
    LONGEST_TEXT,
    Form,
    names_of,
    plain,
    sentences_of,
    singular,
    without_names,
    without_reminders,
)
from draftbot.games.magic.vocabulary import SET_EVENTS, SET_STATES, Status

KNOWN_LABELS = ("max speed", "solved", "to solve", "exhaust", "power-up", "boast")
_OF_EVERY_SET = frozenset((*KEYWORD_TRAITS, "equip", "enchant", "ward", "protection", "crew"))
_OFTEN_EXPLAINED = re.compile(
    rf"\b(?:{'|'.join((*_OF_EVERY_SET, *KEYWORD_ACTIONS))}|scry|surveil|mill|fight|stun|prowess)"
)
_REMINDER = re.compile(r"\(([^()]*)\)")
_BARE_TOKEN = re.compile(rf"(?<=[a-zX\d] )({PROPER_NAME}) tokens?\b")
_TOKEN_MEANING = re.compile(
    rf"(?:^|(?<=[.\"] ))(?:It's|They're|The tokens? (?:is|are)|An? ({PROPER_NAME})(?: token)? is"
    rf"|({PROPER_NAME})(?: tokens|s) are) (?!also|still|not|no )"
    r"((?:\"[^\"]*[^\".]\"|\"[^\"]*\"(?! [A-Z]|$)|[^\".])+(?:\"[^\"]*\"|\.|$))"
    r"((?: It (?:has|enters|can't|can|doesn't|attacks) [^.\"]*\.)*)"
)
_LABEL = re.compile(r"([A-Z][\w' -]{0,30}?)(?: \d+)? — ")
_KEYWORD = re.compile(
    rf"([A-Za-z][a-z'-]+(?: (?!(?:for|with|from|an?|and|or)\b)[a-z'-]+){{0,3}})"
    rf"((?:—.*| (?:{MANA}|[\dA-Z]|(?:for|with|from|an?) )[^.:]*)?)!?"
)
_GRANTED = re.compile(rf"\b(?:has|have|gains?|with|and) ([a-z-]+)((?: \d+| {MANA})?)(?=[ .,]|$)")
_CLAUSES = re.compile(r"[.:•\"]|—|(?:,|\b(?:[Tt]hen|and|or|may|unless)\b)(?! [A-Z])")
_ENDS_A_NAME = frozenset((
    "a", "an", "target", "each", "all", "up", "it", "them", "this", "that", "those", "another",
    "any", "twice", "for", "if", "again", "instead", "until", "equal", "x", "one", "two", "three",
    "enchanted", "equipped", "as", "at", "on", "from", "with", "~", "him", "her", "only",
))  # fmt: skip
_NOT_IN_A_NAME = frozenset(("you", "card", "cards", "spell", "spells", "get", "have", "creature"))
_HELD_COUNTER = r"(?:with (?:an?|one or more)|[Ee]ach) ([a-z]+) counter"
_BECOMING = re.compile(r"\b(?:becomes?|enters?) (?!un)([a-z]+ed)\b(?: until end of turn)?\.$")
_FEWEST_FOR_A_THEME = 3


def glossary_of(cards: Sequence[Card], defined: Mapping[str, str] | None = None) -> Glossary:
    """`defined` maps a mechanic, as it is printed with any argument, to its meaning."""
    lines = [(face.name, line) for card in cards for face in card.faces for line in _lines(face)]
    rules_text = "\n".join(without_reminders(line) for _, line in lines)
    types = Counter(name for card in cards for name in card.front.subtypes)
    learner = _Learner(rules_text, types)
    for card_name, line in lines:
        learner.read(card_name, line)
    for heading, text in (defined or {}).items():
        learner.define(plain(heading), plain(text))
    mechanics = learner.finished()
    _hand_out_signs(mechanics.values(), rules_text)
    return Glossary(
        mechanics,
        tuple(sorted(learner.known - {name for _, name in mechanics})),
        frozenset(name for name, count in types.items() if count >= _FEWEST_FOR_A_THEME),
    )


def _lines(face: Face) -> list[str]:
    text = plain(face.text[:LONGEST_TEXT]).replace("[", "").replace("]", "")
    text = without_names(text, names_of(face))
    return [line.strip() for line in text.splitlines()]


@lru_cache(maxsize=4096)
def _is_known(category: str, text: str) -> bool:
    sentences = sentences_of(text, ())
    return bool(sentences) and parse(category, sentences[0]) is not None


def _is_known_keyword(name: str, arguments: str) -> bool:
    words = f"{name}{arguments}" if arguments.startswith("—") else f"{name} {arguments}"
    return _is_known("keyword", words) or _is_known("modes", words)


def _is_new(word: str) -> bool:
    return bool(re.fullmatch(r"[a-z]+(?:-[a-z]+)*", word)) and word not in KNOWN_WORDS


def keywords_in(line: str) -> list[tuple[str, str]]:
    """The name and the arguments of each, if the line has the look of a list of keywords."""
    text = re.sub(r", where X is .*", "", without_reminders(line).strip())
    head, dash, cost = text.partition("—")
    if text.endswith((".", '"', "—")) and not re.search(r"\S—\S", text):
        return []
    items = re.split(r"[,;] ", head)
    items[-1] += dash + cost.partition(".")[0]
    found = [_KEYWORD.fullmatch(item) for item in items]
    is_ability = re.search(r"\w — (?!\d+/)", text) or text.startswith(
        ("When", "At ", "Choose", "Level ", "Then ", "You ")
    )
    if is_ability or not all(found):
        return []
    return [(one[1].lower(), one[2].strip()) for one in found if one]


def _uninflected(verb: str) -> str:
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<!s)s$", "", re.sub(r"ies$", "y", verb))


def _has_new_object(words: list[str]) -> bool:
    """As in "faces a trial"."""
    return len(words) == 3 and words[1] in ("a", "an", "the") and _is_new(words[2])


def _action_in(clause: str, is_explained: bool = False) -> tuple[str, str] | None:
    """The name and the arguments of the keyword action that the clause is, if it is a new one."""
    words = re.sub(r"^(?:[Yy]ou |have (?:it|~|this \w+|that \w+|an? \w+) )", "", clause).split()
    if not words:
        return None
    words[0] = words[0].lower()
    verbs = (
        at
        for at, word in enumerate(words)
        if at
        and word.endswith("s")
        and (_is_new(word) or (is_explained and _has_new_object(words[at:])))
    )
    if start := next((at for at in verbs if _is_known("objects", " ".join(words[:at]))), 0):
        words = [_uninflected(words[start]), *words[start + 1 :]]
    if words[0] in (*_ENDS_A_NAME, "level", "repeat") or not words[0].replace("-", "").isalpha():
        return None
    end = 1
    while end < len(words) and re.fullmatch(r"[a-z'-]+", words[end]):
        is_the_object = words[end] in ("a", "an") and any(map(_is_new, words[end + 1 : end + 2]))
        is_the_top = words[end : end + 2] == ["the", "top"]
        if is_the_top or (words[end] in _ENDS_A_NAME and not is_the_object):
            break
        end += 1
    name, arguments = words[:end], " ".join(words[end:])
    is_numbered = end <= 2 and arguments.isdecimal() and not can_start("action", name[0])
    is_new = _is_new(name[0]) or (_is_new(name[-1]) and can_start("action", name[0]))
    is_new |= is_explained and _has_new_object(name)
    if (
        end > 4
        or name[-1] == "the"
        or not (is_new or is_numbered)
        or {"counter", "counters"} & {*words[: end + 1]}
    ):
        return None
    is_known = any(_is_known(part, " ".join(words)) for part in ("action", "predicate", "keyword"))
    return None if is_known else (" ".join(name), _as_arguments(arguments))


def _as_arguments(words: str) -> str:
    """Of what follows a verb, the part that its reminder spells out."""
    found = re.match(rf"(?:{PROPER_NAME}(?: |$))?(?:(?:\d+|[XN])\b|{MANA})?|", words)
    described = re.fullmatch(rf"an? {PROPER_NAME}", words)
    return words if described else found[0].strip() if found else ""


def _as_own_ability(reminder: str) -> str:
    """Of one that was explained where it is granted."""
    reminder = re.sub(r"^(?:An? [a-z]+ with [-a-z]+|It|He|She) ", "This permanent ", reminder)
    reminder = re.sub(r"^They (?=can't|can )", "This permanent ", reminder)
    return re.sub(
        r"^(When(?:ever)?) (?:it|he|she|an? [a-z]+ with [-a-z]+) ", r"\1 this permanent ", reminder
    )


class _Learner:
    def __init__(self, rules_text: str, types: Iterable[str]) -> None:
        without_nouns = re.sub(r"(?<=[a-z,] )[A-Z]|[A-Z](?=\w+ [A-Z]\w+ —|\w+ —)", "_", rules_text)
        self.known: set[str] = {
            name for name in KEYWORD_ACTIONS if mentions(name).search(without_nouns)
        }
        self._rules_text = rules_text
        self._mechanics: dict[tuple[Sort, str], Mechanic] = {}
        self._unexplained: Counter[tuple[Sort, str]] = Counter()
        self._labels: Counter[str] = Counter()
        proper = map(singular, re.findall(r"(?<=[a-z] )[A-Z][a-z]+", rules_text))
        self._nouns = {name.lower() for name in (*types, *proper)}
        self._card = ""

    def _add(self, sort: Sort, name: str, arguments: str = "", text: str = "") -> None:
        name = name.lower()
        is_common = all(word in KNOWN_WORDS for word in name.split()) and " " not in name
        mechanic = self._mechanics.setdefault((sort, name), Mechanic(name, sort, [], is_common))
        if text:
            mechanic.examples.append(Example(arguments, text.strip(), self._card))

    def read(self, card_name: str, line: str) -> None:
        self._card, bare = card_name, without_reminders(line)
        for found in _REMINDER.finditer(line):
            before = without_reminders(line[: found.start()]).strip()
            is_aside = found[1][:1].islower()
            if before and not is_aside and (rest := self._take_tokens(before, found[1])):
                self._explain(before, self._take_counters(without_glosses(rest)))
        keywords = keywords_in(line)
        for name, arguments in keywords:
            if _is_known_keyword(name, arguments):
                if name.split()[0] not in _OF_EVERY_SET and name not in _OF_EVERY_SET:
                    self.known.add(re.sub(r".+cycling", "typecycling", name))
            elif not can_start("keyword", name.split()[0]) and not can_start("action", name):
                self._unexplained[Sort.KEYWORD, name] += _FEWEST_FOR_A_THEME * _is_new(
                    name.split()[0]
                )
        if label := _LABEL.match(bare):
            self._labels[label[1].lower()] += 1
        for name in _BARE_TOKEN.findall(bare):
            if name not in KNOWN_TOKENS and re.search(
                rf"[Cc]reates? \w+ (?:tapped )?{name} t", bare
            ):
                self._unexplained[Sort.TOKEN, name.lower()] += _FEWEST_FOR_A_THEME
        for name, _ in [] if keywords else self._actions_in(bare):
            self._unexplained[Sort.ACTION, name] += 1

    def _actions_in(self, text: str, is_explained: bool = False) -> Iterator[tuple[str, str]]:
        for clause in _CLAUSES.split(re.sub(r"^(?:• )?[^.:]* — ", "", text)):
            could_be = any(map(_is_new, clause.lower().split())) or clause[-1:].isdecimal()
            if could_be and (action := _action_in(clause.strip(), is_explained)):
                first, *others = action[0].split()
                if re.match(r"[A-Z]\S+ [A-Z]\S+ [a-z]", clause.strip()):
                    continue
                is_noun = clause.strip()[0].isupper() and singular(first) in self._nouns
                is_noun &= not re.search(rf" {re.escape(first)}\b", self._rules_text)
                if (
                    not is_noun
                    and len(first) + is_explained > 3
                    and _NOT_IN_A_NAME.isdisjoint(others)
                ):
                    yield action

    def _take_tokens(self, before: str, reminder: str) -> str:
        """Returns what else the reminder says."""

        def take(found: re.Match[str]) -> str:
            earlier = _BARE_TOKEN.findall(f"{before} {reminder[: found.start()]}")
            earlier = earlier or re.findall(
                rf"\b(?:an?|two|three|X|tapped) tokens? named ({PROPER_NAME})", before
            )
            name = found[1] or found[2] or (earlier[-1] if earlier else "")
            if name not in earlier:
                return found[0]
            if name not in KNOWN_TOKENS:
                self._add(Sort.TOKEN, name, text=as_own_abilities(found[3], found[4]))
            return found[4] if name in KNOWN_TOKENS else ""

        unnamed = rf"(control an? ({PROPER_NAME}), (?:first )?create) one\b"
        reminder = re.sub(unnamed, r"\1 a \2 token", reminder)
        worn = re.search(rf"({PROPER_NAME}) token attached to", before)
        if worn and (text := re.search(r"(?:^|\. )(Enchanted \w+ .*)", reminder)):
            if worn[1] not in KNOWN_TOKENS:
                lines = (
                    f'"{line}"'
                    for line in re.split(r"(?<=\.) (?=When|At )", text[1].replace('"', "'"))
                )
                self._add(
                    Sort.TOKEN, worn[1], text=f"an Aura enchantment with {' and '.join(lines)}"
                )
            return ""
        return _TOKEN_MEANING.sub(take, reminder).strip()

    def _take_counters(self, reminder: str) -> str:
        """One that it puts on something and then explains. Returns what else it says."""

        def take(found: re.Match[str]) -> str:
            self._add(Sort.COUNTER, found[2], text=found[1])
            return ""

        return re.sub(rf"(?<=\.) ((?=An? |Each )[^.]*?{_HELD_COUNTER}[^.]*\.)", take, reminder)

    def _explain(self, before: str, reminder: str) -> None:
        if self._explain_condition(before, reminder):
            return
        if keywords := keywords_in(before):
            name, arguments = keywords[-1]
            is_known = _is_known_keyword(name, arguments)
            is_known |= (
                name in _OF_EVERY_SET or can_start("action", name) or can_start("keyword", name)
            )
            if not (self._explain_word(before, reminder) or is_known):
                self._add(Sort.KEYWORD, name, arguments, reminder)
                self._take_track(reminder)
            return
        label = _LABEL.match(before)
        is_named = (
            label and len(label[1]) > 3 and re.search(rf"(?i)\b{re.escape(label[1])}\b", reminder)
        )
        if label and (is_named or reminder.startswith("Activate")):
            if label[1].lower() not in KNOWN_LABELS:
                self._add(Sort.LABEL, label[1], text=reminder)
            return
        if found := re.match(r"To ([^,]+), (.*)", reminder):
            if action := _action_in(found[1]):
                # In "to bury a card, put a card ...", nothing is handed to the action.
                noun = re.search(r" (an? [a-z]+)$", found[1])
                is_named_so = noun and re.match(rf"\w+ {noun[1]}\b", found[2])
                name = found[1] if is_named_so else action[0]
                self._add(Sort.ACTION, name, action[1], found[2])
        elif not self._explain_word(before, reminder) and reminder.count(" ") > 2:
            self._explain_use(before, reminder)

    def _take_track(self, reminder: str) -> None:
        """A number that a player keeps, and the label for when it is at its highest."""
        if found := re.fullmatch(r"If you have no ([a-z]+), .* Max \1 is (\d+)\.", reminder):
            self._add(Sort.BOON, found[1])
            holds = f"As long as your {found[1]} is {found[2]} or greater."
            self._add(Sort.LABEL, f"max {found[1]}", text=holds)

    def _explain_condition(self, before: str, reminder: str) -> bool:
        found = re.fullmatch(
            r"You(?:'re| are| have) (?:an? |the )?([a-z' -]+?) (?:if|as long as|while) ([^.]+)\.",
            reminder,
        )
        if not found or found[1] not in before.lower():
            return False
        if not any(_is_known("fact", f"you {verb} {found[1]}") for verb in ("have", "have a")):
            self._add(Sort.CONDITION, found[1], text=found[2])
        return True

    def _explain_word(self, before: str, reminder: str) -> bool:
        """Whether it is a reminder that names what it explains."""
        counter = re.match(
            r"(?:If )?(?:[Aa]n?|Each) (?:\w+ with an? )?([a-z]+) counter\b", reminder
        )
        held = re.search(_HELD_COUNTER, reminder)
        if (
            held
            and f" {held[1]} counter" in before
            and not keywords_in(before)
            and not reminder.startswith("Put")
        ):
            counter = held
        if counter:
            if counter[1] not in COUNTERS_WITH_RULES:
                self._add(Sort.COUNTER, counter[1], text=reminder)
            return True
        if lasting := re.search(
            r"you (?:have|get) (?:an?|the) ([a-z' ]+) for the rest of the game", reminder
        ):
            if not _is_known("fact", lasting[0].removesuffix(" for the rest of the game")):
                self._add(Sort.BOON, lasting[1])
            return False
        event = re.fullmatch(r"You (?!may)([a-z ]+?)( \d+)? (?:as|when|whenever|if) (.*)", reminder)
        if event and event[1] in before:
            name = re.sub(r"^(\w+)ed\b", r"\1", event[1])
            said = f"you {event[1]}{event[2] or ''}"
            if not (_is_known("event", said) or _is_known("fact", f"{said} this turn")):
                self._add(Sort.EVENT, name, (event[2] or "").strip(), event[3])
            return True
        for name, meaning in events_by_gerund(before, reminder):
            if not _is_known("event", f"you {name}"):
                self._add(Sort.EVENT, name, text=meaning)
            return True
        group = re.fullmatch(
            r"(?P<text>[^.]+) are (?P<name>[a-z-]+?)s?\.", reminder
        ) or re.fullmatch(r"An? \w+ is (?P<name>[a-z-]+) if (?P<text>it[^.]+)\.", reminder)
        if group and _is_new(group["name"]) and group["name"] in before.lower():
            self._add(Sort.KIND, group["name"], text=as_a_kind(group["text"]))
            return True
        return False

    def _explain_use(self, before: str, reminder: str) -> None:
        """A reminder that does not name it explains the line's last keyword."""
        actions = list(self._actions_in(before, is_explained=True))
        granted = [one for one in _GRANTED.finditer(before) if _is_new(one[1])]
        granted = [one for one in granted if not _is_known("keyword", one[1] + one[2])]
        if (becoming := _BECOMING.search(before)) and _is_new(becoming[1]):
            name = stem_of(becoming[1], f"{self._rules_text} {reminder}")
            self._add(Sort.ACTION, name, text=re.sub(rf"^An? {becoming[1]} \w+ ", "It ", reminder))
            self._mechanics[Sort.ACTION, name].is_state = True
        elif actions:
            name, arguments = actions[-1]
            *_, use = mentions(name).finditer(before) if mentions(name).search(before) else [None]
            if use is None or _OFTEN_EXPLAINED.search(before[use.end() :].lower()):
                return
            if before[: use.start()].endswith("may "):
                reminder = re.sub(r"^You may ", "", reminder)
            if before[: use.start()].endswith(("opponent ", "player ")):
                reminder = as_said_to_you(reminder)
            if reminder.startswith("While paying"):
                arguments, reminder = "{cost}", f"Pay {{cost}}. {reminder}"
            state = rf"^An? (?:{forms_of(name)[Form.PAST]}) \w+ "
            self._add(Sort.ACTION, name, arguments, re.sub(state, "It ", reminder))
        elif granted and not _OFTEN_EXPLAINED.search(before[granted[-1].end() :]):
            self._add(
                Sort.KEYWORD, granted[-1][1], granted[-1][2].strip(), _as_own_ability(reminder)
            )

    def define(self, heading: str, text: str) -> None:
        """It replaces what reminders and the grammar say. The set's text tells its sort."""
        name, arguments = split_heading(heading)
        text = with_placeholders(text).replace("[", "").replace("]", "")
        text += "" if text.endswith((".", '"')) else "."
        arguments = arguments or " ".join(dict.fromkeys(re.findall(r"\bN\b|\{cost\}", text)))
        sort = self._sort_of(name, text)
        if sort == Sort.ACTION:
            text = re.sub(rf"(?i)^To (?:have [\w ]+ )?{re.escape(name)}[^,]*, ", "", text)
        elif sort == Sort.EVENT:
            text = re.sub(
                rf"(?i)^(?:You {mentions(name).pattern} )?(?:as|when|whenever|if) ", "", text
            )
        elif sort == Sort.CONDITION:
            text = re.sub(
                r"(?i)^(?:You(?:'re| are| have) [\w' -]+? )?(?:if|as long as|while) ", "", text
            )
        elif sort == Sort.TOKEN:
            text = re.sub(r"^(?:It's|It is|An? [\w ]+? is) ", "", text)
        if sort in (Sort.ACTION, Sort.KEYWORD):
            text = self._take_tokens("", text)
        for key in [key for key in self._mechanics if key[1] == name and key[0] != Sort.TOKEN]:
            del self._mechanics[key]
        self._mechanics.pop((sort, name), None)
        self._card = ""
        self._add(sort, name, arguments, text)
        self._mechanics[sort, name].is_users = True

    def _sort_of(self, name: str, text: str) -> Sort:
        learned = [sort for sort, other in (*self._mechanics, *self._unexplained) if other == name]
        word = re.escape(name)
        signs = (
            (Sort.KEYWORD, rf"(?m)(?:^|^[\w ]+, ){word}(?:—.*|[^.:\n—]*)$"),
            (Sort.LABEL, rf"(?m)^{word}(?: \d+)? — "),
        )
        for sort, sign in signs:
            if sort in learned or re.search(
                f"(?i){sign}".replace("(?i)(?m)", "(?im)"), self._rules_text
            ):
                return sort
        if learned:
            return min(learned, key=list(Sort).index)
        for sort, noun in ((Sort.COUNTER, "counter"), (Sort.TOKEN, "token")):
            if re.search(rf"(?i)\b{word} {noun}", self._rules_text):
                return sort
        if re.search(rf"\b[Yy]ou(?:'re| are| have) (?:an? |the )?{word}\b", self._rules_text):
            return Sort.CONDITION
        if re.search(rf"\b(?:has|have|gains?) {word}\b", self._rules_text):
            return Sort.KEYWORD
        if re.match(rf"(?i)(?:You {mentions(name).pattern} )?(?:as|when|whenever) ", text):
            return Sort.EVENT
        return Sort.KIND if _is_known("kind", re.sub(r"^[Aa]n? ", "", text)) else Sort.ACTION

    def finished(self) -> dict[tuple[Sort, str], Mechanic]:
        names = {name for sort, name in self._mechanics if sort != Sort.TOKEN}
        for (sort, name), count in self._unexplained.items():
            is_part = sort != Sort.TOKEN and any(
                mentions(one).match(name) or one.startswith(f"{name} a") for one in names
            )
            if count >= _FEWEST_FOR_A_THEME and not is_part:
                self._add(sort, name)
                names.add(name)
        meanings = " ".join(
            example.text.lower()
            for one in self._mechanics.values()
            for example in one.examples
            if one.sort == Sort.KEYWORD
        )
        for label, count in self._labels.items():
            if label in KNOWN_LABELS:
                self.known.add(label)
            elif len(label) > 3 and count > 1 and re.search(rf"\b{re.escape(label)}\b", meanings):
                self._add(Sort.LABEL, label)
            elif (
                count >= _FEWEST_FOR_A_THEME
                and len(label) > 3
                and not can_start("modes", label.split()[0])
            ):
                self.known.add(label)
        for sort, name in list(self._mechanics):
            is_learned = sort == Sort.KEYWORD and not self._mechanics[sort, name].is_users
            if is_learned and any(other.startswith(f"{name} ") for other in names):
                del self._mechanics[sort, name]
        # A line that has lost its full stop can make a keyword of an action.
        for name in names:
            both = [self._mechanics.get((sort, name)) for sort in (Sort.ACTION, Sort.KEYWORD)]
            if both[0] and both[1]:
                rarer = both[0] if len(both[0].examples) <= len(both[1].examples) else both[1]
                del self._mechanics[rarer.sort, name]
        return self._mechanics


def _hand_out_signs(mechanics: Iterable[Mechanic], rules_text: str) -> None:
    """The engine has a few events and states for those that other cards refer to."""
    events, states = list(SET_EVENTS), list(SET_STATES)
    for mechanic in mechanics:
        if mechanic.sort not in (Sort.ACTION, Sort.KEYWORD, Sort.LABEL):
            continue
        forms = forms_of(mechanic.name)
        doing, past = f"{forms[Form.PLAIN]}|{forms[Form.THIRD_PERSON]}", forms[Form.PAST]
        awaited = (
            rf"\bwhen(?:ever)? (?:[^,.]*|you(?: \w+,)+(?: or)?)\b(?:{doing}|becomes? (?:{past}))\b"
            rf"|\b(?:you|you've|you have|has|haven't|that) (?:{past})\b|\b(?:{past}) this (?:turn|way)"
        )
        if events and re.search(awaited, rules_text, re.IGNORECASE):
            mechanic.event = events.pop(0)
        meanings = " ".join(one.text for one in mechanic.examples)
        if re.search(rf"becomes (?:{past}) until end of turn", meanings):
            mechanic.state = Status.BRIEFLY_OF_SET
        elif mechanic.readies_spell:
            continue
        elif states and re.search(rf"(?<!you )(?<!'ve )\b(?:{past})\b", f"{rules_text} {meanings}"):
            is_changed = mechanic.sort == Sort.ACTION or re.search(rf"becomes (?:{past})", meanings)
            mechanic.state = states.pop(0) if is_changed else 0
