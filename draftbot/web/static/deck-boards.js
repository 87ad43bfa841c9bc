// The editor's two lists. A card is a button that moves one copy to the other list.

import { cost, pip, tintOf } from "./cards.js";
import { BASICS, isBasic } from "./deck-list.js";
import { el, firstClick, points, total } from "./dom.js";

const OTHER = { deck: "sideboard", sideboard: "deck" };
const COLOR_ORDER = "WUBRGMC";

const cardsIn = (board) => [...board.querySelectorAll("button.card")];

function moveFocus(event) {
  const board = event.currentTarget;
  const at = cardsIn(board).indexOf(event.target.closest("li")?.querySelector(".card"));
  const across = [...board.parentNode.children].find((other) => other !== board);
  const next = {
    ArrowUp: cardsIn(board)[at - 1],
    ArrowDown: cardsIn(board)[at + 1],
    ArrowLeft: cardsIn(across)[at] ?? cardsIn(across).at(-1),
    ArrowRight: cardsIn(across)[at] ?? cardsIn(across).at(-1),
  }[event.key];
  if (at < 0 || !next) return;
  event.preventDefault();
  next.focus();
}

const cardText = (card, textOffer) => el(
  "div.card-text",
  { role: "status" },
  el("p.faint", card ? [card.type_line, card.stats].filter(Boolean).join(", ") : "Its text is on its way."),
  card?.text && el("p.text", card.text),
  textOffer,
);

function cardRow(name, side, { deck, faces, values, reading, textOffer, onMove, onLock, onRead }) {
  const [card, place] = [faces[name], `${side} ${name}`];
  const move = ({ currentTarget: button }) => {
    const board = button.closest(".board");
    const [at, parent] = [cardsIn(board).indexOf(button), board.parentNode];
    const hadFocus = button === document.activeElement;
    onMove(name, side);
    // The last copy takes its button with it, and the keyboard would start again from the top.
    if (hadFocus && !button.isConnected) (cardsIn(board)[at] ?? cardsIn(board).at(-1) ?? cardsIn(parent)[0])?.focus({ preventScroll: true });
  };
  const [lock, meaning] = side === "deck" ? ["Pin", "Keep it when rebuilding"] : ["Ban", "Leave it out when rebuilding"];
  const details = [card?.type_line, card?.stats, card?.text].filter(Boolean).join("\n");
  return el(
    `li.${tintOf(card?.colors)}`,
    { "data-key": name },
    el(
      "button.card",
      {
        type: "button",
        draggable: true,
        title: details,
        "aria-label": `${deck[side][name]} ${name}: move one to the ${OTHER[side]}`,
        "aria-keyshortcuts": "T",
        onclick: firstClick(move),
        onkeydown: ({ key, ctrlKey, metaKey, altKey }) => {
          if (key.toLowerCase() === "t" && !(ctrlKey || metaKey || altKey)) onRead(place);
        },
        ondragstart: ({ dataTransfer }) => dataTransfer.setData(`draftbot/${side}`, name),
      },
      el("b", deck[side][name]),
      el("span.line", el("span.name", name), el("span.tail", cost(card?.mana_cost ?? ""), el("span.value", name in values && points(values[name])))),
    ),
    el("button.read", { type: "button", "aria-label": `Text of ${name}`, "aria-expanded": reading === place, onclick: firstClick(() => onRead(place)) }, "Text"),
    el("button.lock", { type: "button", title: meaning, "aria-label": `${lock} ${name}`, "aria-pressed": deck.locks[name] === side, onclick: firstClick(() => onLock(name, side)) }, lock),
    reading === place && cardText(card, textOffer),
  );
}

function board(side, title, editor, ...below) {
  const { deck, faces, onMove } = editor;
  const tint = (name) => (side === "deck" ? 0 : COLOR_ORDER.indexOf(tintOf(faces[name]?.colors)));
  const order = (name) => (faces[name] ? 1000 * faces[name].is_land + 50 * tint(name) + faces[name].mana_value : 0);
  const names = Object.keys(deck[side]).filter((name) => !isBasic(name)).sort((a, b) => order(a) - order(b) || a.localeCompare(b));
  const kind = `draftbot/${OTHER[side]}`;
  const drop = (event) => {
    event.preventDefault();
    onMove(event.dataTransfer.getData(kind), OTHER[side]);
  };
  const allowDrop = (event) => {
    if (event.dataTransfer.types.includes(kind)) event.preventDefault();
  };
  return el(
    "section.panel.board",
    { "data-key": side, "aria-label": title, onkeydown: moveFocus, ondragover: allowDrop, ondrop: drop },
    el("h2", `${title}: ${total(deck[side])}`),
    el("ul.cards", names.map((name) => cardRow(name, side, editor))),
    below,
  );
}

function basics({ deck, onBasic }) {
  return el("ul.basics", Object.entries(BASICS).map(([color, name]) => {
    const step = (change, sign, verb) => el("button", { type: "button", "data-key": verb, "aria-label": `${verb} a ${name}`, onclick: () => onBasic(name, change) }, sign);
    return el("li", { "data-key": name }, pip(color), el("span.name", name), step(-1, "−", "Remove"), el("b", deck.deck[name] ?? 0), step(1, "+", "Add"));
  }));
}

/** `editor` has the `deck`, its `faces` and `values`, the card that is `reading` and any `textOffer`, and the handlers. */
export const boards = (editor) => el(
  "div.boards",
  board("deck", "Deck", editor, basics(editor)),
  board("sideboard", "Sideboard", editor, el("p.faint", "Click, tap or drag a card to move it, or use the arrow keys and Enter; T shows its text. The figure is the points of win rate that it adds to this deck over a usual spell, so a card of another colour rates low.")),
);
