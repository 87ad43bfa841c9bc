"""A hand's verdict in the terminal, and practice on one hand after another."""

import secrets
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

from draftbot.advisor.hands import MOST_MULLIGANS, Hand, cards_among, dealt_hand
from draftbot.advisor.mulligan import KEEP, MULLIGAN, TOO_CLOSE, MulliganAdvice, judge_hand
from draftbot.advisor.resolver import Resolver
from draftbot.cards.lists import entries_of
from draftbot.cli.output import (
    as_text,
    complain,
    cost_text,
    heading,
    paragraph,
    print_json,
    print_table,
    say,
)
from draftbot.cli.report import listed
from draftbot.core.errors import DraftbotError
from draftbot.core.messages import framed
from draftbot.core.words import counted
from draftbot.decks.deck import Deck
from draftbot.decks.words import deck_title
from draftbot.drafting.limit import Limit
from draftbot.models.context import SetContext
from draftbot.study.practice_hands import DealtHand, is_right, shown_hand

_KEYS = "k: keep, m: mulligan, d: the deck, t: the cards' text, q: quit."
_CHOICES = {"k": KEEP, KEEP: KEEP, "m": MULLIGAN, MULLIGAN: MULLIGAN}


def show_advice(advice: MulliganAdvice, lead: str = "") -> None:
    for notice in advice.notices:
        complain(framed("Warning: ", notice))
    if not lead:
        say(listed("Hand", Counter(advice.hand)))
    heading(f"{lead}{advice.headline}", is_first=True)
    for line in (advice.summary, *advice.details):
        paragraph(line)


@dataclass
class HandPractice:
    resolver: Resolver
    context: SetContext
    deck: Deck
    limit: Limit
    sealed: bool | None
    as_json: bool
    answered: int = 0
    right: int = 0

    def play(self, seed: int | None, mulligans: int) -> None:
        seed = secrets.randbelow(1_000_000) if seed is None else seed
        complain(
            f"{self.context.code}, {deck_title(self.deck)}. To deal these again: --seed {seed}"
        )
        complain(_KEYS)
        try:
            for game in count(seed):
                for taken in range(mulligans, MOST_MULLIGANS + 1):
                    if self._keeps(dealt_hand(self.deck, game, taken)):
                        break
        except (EOFError, KeyboardInterrupt):
            complain(f"\n{self.right} right of {counted(self.answered, 'hand')}.")

    def _ask(self) -> str:
        try:
            answer = input("" if self.as_json else "> ").strip()
        except UnicodeDecodeError:
            return ""
        if answer.lower() in ("q", "quit"):
            raise EOFError
        return answer

    def _keeps(self, hand: Hand) -> bool:
        texts = self.resolver.lookup.rules_texts(self.context.catalog)
        dealt = shown_hand(self.context, hand, self.limit.smooths_hands, texts)
        (print_json if self.as_json else _show_hand)(dealt)
        while (answer := self._ask().lower()) not in _CHOICES:
            if answer in ("d", "deck"):
                complain(listed("Deck", self.deck.cards))
            elif answer in ("t", "text"):
                for name in dict.fromkeys(dealt.hand):
                    complain(f"{name}: {dealt.faces[name].text or 'no text is on hand.'}")
            else:
                complain(_KEYS)
        choice = _CHOICES[answer]
        if choice == KEEP and hand.mulligans:
            hand = self._with_bottom(hand)
        advice = judge_hand(self.context, hand, self.limit, self.sealed)
        self.answered += 1
        self.right += (was_right := is_right(choice, advice))
        if self.as_json:
            print_json(advice)
        else:
            is_close = advice.verdict == TOO_CLOSE
            show_advice(advice, "Fine. " if is_close else "Right. " if was_right else "No. ")
        return choice == KEEP

    def _with_bottom(self, hand: Hand) -> Hand:
        question = f"Put {counted(hand.mulligans, 'card')} on the bottom, by number or name."
        complain(question)
        numbered = {str(number): card for number, card in enumerate(hand.cards, 1)}
        while True:
            try:
                words = (answer := self._ask()).replace(",", " ").replace(";", " ").split()
                if all(word in numbered for word in words):
                    bottom = [numbered[word] for word in dict.fromkeys(words)]
                else:
                    entries = entries_of(answer, "bottom")
                    bottom = cards_among(self.resolver, self.context, entries, hand.cards)
                if bottom:
                    return replace(hand, bottom=bottom)
            except DraftbotError as error:
                complain(as_text(framed("Error: ", error.message)))
            complain(question)


def _show_hand(dealt: DealtHand) -> None:
    say()
    rows = (
        (str(number), name, cost_text(face.mana_cost), face.type_line, face.stats)
        for number, name in enumerate(dealt.hand, 1)
        for face in [dealt.faces[name]]
    )
    print_table((">", "Card", "Cost", "Type", ""), rows)
    say(dealt.question)
