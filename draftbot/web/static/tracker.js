// A game in progress: what is left in the library, and what the opponent has shown or could hold.

import { cardList, cost, pips, tintOf } from "./cards.js";
import { el, notices, panel, total } from "./dom.js";

export function tracker({ game, cards, notices: warnings }) {
  const row = (name, manaCost, lead, end, style = "") => el(
    `li.${tintOf(cards[name]?.colors)}.${style}`,
    { "data-key": name, title: [cards[name]?.type_line, cards[name]?.text].filter(Boolean).join("\n") },
    lead, el("span.name", name), cost(manaCost), end,
  );
  const library = Object.entries(game.library).map(([name, copies]) => row(
    name, cards[name]?.mana_cost ?? "", el("b", copies), el("b.chance", game.percents[name]),
  ));
  const instants = (isInReach, title) => {
    const rows = game.instants.filter((instant) => instant.is_in_reach === isInReach);
    return rows.length > 0 && [
      el("h3.faint", title),
      el("ul.list", rows.map((instant) => row(instant.card, instant.mana_cost, null, el("span.mark", instant.rarity_mark)))),
    ];
  };
  return el(
    "div.stack.tracker",
    el("div.headline", el("div", el("h2", game.heading), el("h1", game.title), el("p.reason", game.summary))),
    notices([game.doubt, ...warnings].filter(Boolean)),
    el(
      "div.pair",
      el(
        "div.stack",
        library.length > 0 && panel("Your library", el("ul.list", library), el("p.faint", "Copies left, and the chance that the next card is one.")),
        panel(
          "Your opponent has shown",
          el("p.faint", pips(game.opponent_colors.toUpperCase()), ` ${game.opponent_summary}.`),
          total(game.opponent_cards) > 0 && cardList(game.opponent_cards, cards),
          total(game.earlier_cards) > 0 && [el("h3.faint", "In this match's earlier games"), cardList(game.earlier_cards, cards)],
        ),
      ),
      game.instants.length > 0 && el("div.stack", panel(
        `${game.set}'s instants and flash cards in their colours`,
        instants(true, "Their untapped lands could pay for"),
        instants(false, "Their untapped lands could not pay for"),
      )),
    ),
  );
}
