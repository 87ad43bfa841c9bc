// One moment of a draft: the pack, the advice, the signals and the pool.

import { COLOR_NAMES, cardList, face, pip } from "./cards.js";
import { bar, curve } from "./charts.js";
import { deckReport, deckTitle } from "./deck.js";
import { count, counted, el, empty, notices, panel, percent, total } from "./dom.js";

const LIKELY_BACK = 1 / 3;
const STRONG_SIGNAL = 3;
const LEGEND = {
  probability: "The bar is the chance that a person takes the card.",
  predicted_win_rate: "Deck: the predicted win rate of the deck you would end in.",
  lead_margin: "±: the 95% margin of its lead.",
  gih_win_rate: "GIH: its real win rate when in hand.",
  comes_back: "Back: the chance that it comes back around.",
};

const legendOf = (picks) =>
  Object.keys(LEGEND)
    .filter((key) => picks.some((pick) => pick[key] != null))
    .map((key) => LEGEND[key])
    .join(" ");

/** It changes with each pack. */
export const placeOf = (view) => `${view.set} ${view.pack_number} ${view.pick_number}`;

export function titleOf(view) {
  if (view.deck) return deckTitle(view.deck.colors);
  if (view.take.length) return `Take ${view.take.join(" and ")}`;
  return { idle: "Waiting for a draft", waiting: "Waiting for the pack", picking: "Your pick", finished: "The draft is over" }[view.state];
}

/** With `onPick`, the cards are buttons. `links` go beside the title. */
export function table(view, { onPick, links = [] } = {}) {
  const warnings = notices(view.notices);
  if (view.state === "idle") {
    const advice = "Join a draft in Arena, and each pack appears here as soon as you see it.";
    return el("div.stack", warnings, empty(titleOf(view), advice, "Not on Arena? Paste a pack under Pick, or try Practice.", links));
  }
  if (view.deck) {
    return el("div.stack", headline(view, links), warnings, deckReport(view.deck, view.cards, view.deck.simulation, view.is_working, view.set));
  }
  return el(
    "div.table",
    el(
      "div.stack",
      headline(view, links),
      warnings,
      view.pack.length > 0 && pack(view, onPick),
      view.picks.length > 0 && el("p.faint", `${legendOf(view.picks)} ${view.rests_on} ${view.how_to_improve}`),
    ),
    el("aside.stack", view.signals.length > 0 && signals(view.signals), pool(view)),
  );
}

function headline(view, links) {
  const record = view.wins == null ? "finished" : `won ${view.wins}, lost ${view.losses}`;
  const place = view.state === "finished" ? record : `pack ${view.pack_number}, pick ${view.pick_number}`;
  const reason = view.reason && `${view.reason[0].toUpperCase()}${view.reason.slice(1)}.`;
  const model = `Model: ${view.model}`;
  const isThinking = view.is_working && !view.deck;
  const thought = view.imagined_drafts > 0 && `Looked ${count(view.imagined_drafts)} drafts ahead`;
  return el(
    "div.headline",
    el("div", el("h2", `${view.set} ${view.event.replace(/(?<=[a-z])(?=[A-Z])/g, " ")} · ${place}`), el("h1", titleOf(view)), reason && el("p.reason", reason)),
    el("div.row", el("div.faint", isThinking ? el("p.working", "Looking ahead") : thought && el("p", thought), el("p", model)), links),
  );
}

/** Best first, except where the cards are buttons: a hint must not move one from under the hand. */
function pack(view, onPick) {
  const ranked = view.picks.map((pick) => pick.card);
  const names = onPick || !ranked.length ? view.pack : [...ranked, ...view.unknown];
  const tiles = names.map((name) => {
    const [rank, isBest] = [ranked.indexOf(name), view.take.includes(name)];
    return el("li", { "data-key": name }, el(
      `${onPick ? "button" : "div"}.tile.${isBest ? "best" : ""}`,
      // The browser counts the clicks of a double click, however slow the player's setting is.
      onPick ? { onclick: (event) => event.detail < 2 && onPick(name) } : {},
      face(name, view.cards[name]),
      rank >= 0 && scores(view.picks[rank], isBest ? "Take" : rank + 1),
    ));
  });
  return el("ol.pack", { "aria-label": "The pack" }, tiles);
}

function scores(pick, rank) {
  const fact = (title, value, style = "") => el(`span.${style}`, el("span", title), value);
  const margin = pick.lead_margin ? ` ±${(100 * pick.lead_margin).toFixed(1)}` : "";
  return el(
    "span.scores",
    el(
      "span.lead",
      el("span.rank", rank),
      pick.copies > 1 && el("b", `×${pick.copies}`),
      bar(pick.probability),
      el("span.chance", percent(pick.probability, 0)),
    ),
    el(
      "span.facts",
      fact("Deck", percent(pick.predicted_win_rate) + margin),
      pick.gih_win_rate == null ? el("span") : fact("GIH", percent(pick.gih_win_rate)),
      pick.comes_back != null && fact("Back", percent(pick.comes_back, 0), pick.comes_back >= LIKELY_BACK ? "likely" : ""),
    ),
    pick.reasons.length > 0 && el("span.reasons", pick.reasons.slice(0, 2).join("; ")),
  );
}

const colorLabel = (color) => el("span", el("span.cost", pip(color)), ` ${COLOR_NAMES[color]}`);

function signals(all) {
  const rows = all.map(({ color, score, verdict }) => {
    const end = 50 + 50 * Math.max(-1, Math.min(1, score / STRONG_SIGNAL));
    const ends = { "--low": `${Math.min(end, 50)}%`, "--high": `${Math.max(end, 50)}%` };
    const word = { open: "b.good", cut: "b.bad", unclear: "span.faint" }[verdict];
    return [colorLabel(color), el(`span.lean.${color}`, ends, el("i")), el(word, verdict)];
  });
  const late = new Set(all.filter((signal) => signal.verdict === "open").flatMap((signal) => signal.late_cards));
  return panel("Which colours look open", el("div.rows", rows), late.size > 0 && el("p.faint", `Came late: ${[...late].join("; ")}.`));
}

function pool({ pool: { cards, colors, creatures, curve: costs }, cards: faces }) {
  if (!total(cards)) return panel("Your pool", el("p", "No picks yet."));
  const most = Math.max(4, ...Object.values(colors));
  const rows = Object.entries(colors).map(([color, held]) => [colorLabel(color), bar(held / most, color), el("b", held)]);
  const title = `${counted(total(cards), "pick")}, ${counted(creatures, "creature")}`;
  return panel(title, el("div.rows", rows), curve(costs), cardList(cards, faces));
}
