// A deck as the editor holds it: its `set`, the counts in its `deck` and `sideboard`, its `locks`,
// and the `arenaNames` of any cards that Arena imports under another name.

import { total } from "./dom.js";

export const BASICS = { W: "Plains", U: "Island", B: "Swamp", R: "Mountain", G: "Forest" };
export const [DECK_SIZE, LARGEST_DECK] = [40, 60];
const OF_ONE_POOL = 0.75;

export const isBasic = (name) => Object.values(BASICS).includes(name);
export const isDeck = (stored) => [stored?.deck, stored?.sideboard, stored?.locks].every((part) => part?.constructor === Object) && !!stored.set;
export const isLegal = (cards) => total(cards) >= DECK_SIZE && total(cards) <= LARGEST_DECK;

function changed(counts, name, change) {
  const { [name]: copies = 0, ...others } = counts;
  return copies + change > 0 ? { ...others, [name]: copies + change } : others;
}

/** Basic lands come from nowhere and go nowhere. */
export function moved(deck, name, from) {
  if (!name || !(deck[from][name] || isBasic(name))) return deck;
  const change = from === "deck" ? -1 : 1;
  const { [name]: _, ...locks } = deck.locks;
  return { ...deck, locks, deck: changed(deck.deck, name, change), sideboard: isBasic(name) ? deck.sideboard : changed(deck.sideboard, name, -change) };
}

export function poolOf({ deck, sideboard }) {
  const pool = {};
  for (const [name, copies] of [deck, sideboard].flatMap(Object.entries)) if (!isBasic(name)) pool[name] = (pool[name] ?? 0) + copies;
  return pool;
}

/** One holds the other. A deck that was pasted without its sideboard need only share most of its cards. */
export function isSamePool(first, second) {
  const [ours, theirs] = [first, second].map(poolOf);
  const shared = Object.entries(ours).reduce((sum, [name, copies]) => sum + Math.min(copies, theirs[name] ?? 0), 0);
  const isBare = [first, second].some(({ sideboard }) => !total(sideboard));
  return first.set === second.set && shared >= (isBare ? OF_ONE_POOL : 1) * Math.min(total(ours), total(theirs));
}

/** Made here, so that it is of the deck on the screen however late the server's answer is. */
export function arenaList({ deck, sideboard, arenaNames = {} }, faces) {
  const order = (name) => (isBasic(name) ? 200 : 100 * !!faces[name]?.is_land + (faces[name]?.mana_value ?? 0));
  const lines = (cards) => Object.keys(cards).sort((a, b) => order(a) - order(b) || (a < b ? -1 : 1)).map((name) => `${cards[name]} ${arenaNames[name] ?? name}`);
  const boards = Object.entries({ Deck: deck, Sideboard: sideboard }).filter(([, cards]) => total(cards));
  return boards.map(([title, cards]) => [title, ...lines(cards)].join("\n")).join("\n\n");
}
