// Cards, mana costs and lists of cards. A colour always comes with its letter or its name.

import { el } from "./dom.js";
import { illustrate } from "./pictures.js";

export const tintOf = (colors = "") => (colors.length > 1 ? "M" : colors || "C");
export const pip = (symbol) => el(`span.pip.${tintOf(symbol.replace(/[^WUBRG]/g, ""))}`, symbol);
export const pips = (colors) => el("span.cost", [...colors].map(pip));

export function cost(manaCost) {
  const parts = [...manaCost.matchAll(/\{([^}]+)\}|\/\//g)];
  return el("span.cost", parts.map(([, symbol]) => (symbol ? pip(symbol) : "/")));
}

export function face(name, card) {
  const tints = [...(card?.colors || "C")];
  const isRare = ["rare", "mythic"].includes(card?.rarity);
  const node = el(
    "span.face",
    { "--first": `var(--${tints[0]})`, "--last": `var(--${tints.at(-1)})` },
    el("span.name", name),
    el("span.type", card ? card.type_line : "Not in any card table on hand"),
    card && el("span.text", card.text),
    card && el(
      "span.foot",
      cost(card.mana_cost),
      el(`span.rarity.${isRare ? "rare" : ""}`, card.rarity_mark),
      card.stats && el("span.stats", card.stats),
    ),
  );
  if (card) {
    Object.assign(node.dataset, { name, arenaId: card.arena_id ?? "", picture: card.picture ?? "" });
    illustrate(node);
  }
  return node;
}

/** Cheapest first, and then lands and unknown cards. */
export function cardList(counts, cards) {
  const order = (name) => (cards[name] ? cards[name].mana_value + 50 * cards[name].is_land : 99);
  const names = Object.keys(counts).sort((a, b) => order(a) - order(b) || a.localeCompare(b));
  return el("ul.list", names.map((name) => el(
    `li.${tintOf(cards[name]?.colors)}`,
    el("b", counts[name]),
    el("span.name", name),
    cost(cards[name]?.mana_cost ?? ""),
  )));
}
