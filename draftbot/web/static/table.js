// One moment of a draft: the pack, the advice, the signals and the pool.

import { cardList, face, pip, pips } from "./cards.js";
import { bar, curve } from "./charts.js";
import { deckReport } from "./deck.js";
import { el, empty, firstClick, notices, panel, total } from "./dom.js";

const STRONG_SIGNAL = 3;

/** It changes with each pack. */
export const placeOf = (view) => `${view.set} ${view.pack_number} ${view.pick_number}`;

/** With `onPick`, the cards are buttons. `links` go beside the title. */
export function table(view, { onPick, links = [] } = {}) {
  const warnings = notices(view.notices);
  if (view.state === "idle") {
    return el("div.stack", warnings, empty(view.title, view.prompt, "Not on Arena? Paste a pack under Pick, or try Practice.", links));
  }
  if (view.deck) return el("div.stack", headline(view, links), warnings, deckReport(view));
  return el(
    "div.table",
    el(
      "div.stack",
      headline(view, links),
      warnings,
      view.pack.length > 0 && pack(view, onPick),
      view.picks.length > 0 && el("p.faint", `${view.legend.replace("Pick:", "The bar:")} ${view.rests_on} ${view.how_to_improve}`),
    ),
    el("aside.stack", view.archetypes.length > 0 && archetypes(view), view.signals.length > 0 && signals(view), pool(view)),
  );
}

function headline(view, links) {
  const reason = view.reason && `${view.reason[0].toUpperCase()}${view.reason.slice(1)}.`;
  return el(
    "div.headline",
    el("div", el("h2", view.heading), el("h1", view.title), reason && el("p.reason", reason)),
    el("div.row", view.is_working && !view.deck && el("p.faint.working", view.activity), links),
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
      onPick ? { onclick: firstClick(() => onPick(name)) } : {},
      face(name, view.cards[name]),
      rank >= 0 && scores(view, rank, isBest),
    ));
  });
  return el("ol.pack", { "aria-label": "The pack" }, tiles);
}

function scores({ picks, columns, likely_back: likely }, at, isBest) {
  const pick = picks[at];
  const fact = (title, text = columns[title]?.[at], style = "") => el(`span.${style}`, text && [el("span", title), text]);
  const margin = columns["±"]?.[at].replace("%", "");
  return el(
    "span.scores",
    el(
      "span.lead",
      el("span.rank", isBest ? "Take" : at + 1),
      pick.copies > 1 && el("b", `×${pick.copies}`),
      bar(pick.probability),
      el("span.chance", columns.Pick[at]),
    ),
    el(
      "span.facts",
      fact("Deck", columns.Deck[at] + (margin ? ` ±${margin}` : "")),
      fact("GIH"),
      columns.Back && fact("Back", columns.Back[at], pick.card in likely ? "likely" : ""),
    ),
    el(
      "span.points",
      pick.reasons.length > 0 && el("span.reasons", pick.reasons.slice(0, pick.drawbacks.length ? 1 : 2).join("; ")),
      pick.drawbacks.length > 0 && el("span.drawbacks", el("b", "Drawback: "), pick.drawbacks[0]),
    ),
  );
}

const colorLabel = (color, names) => el("span", el("span.cost", pip(color)), ` ${names[color]}`);

function archetypes(view) {
  const rows = view.archetypes.map((likely) => [el("span", pips(likely.colors), ` ${likely.name}`), bar(likely.chance), el("b", likely.percent)]);
  return panel("Where your pool is heading", el("div.rows", rows));
}

function signals({ signals: all, color_names: names }) {
  const rows = all.map(({ color, score, verdict }) => {
    const end = 50 + 50 * Math.max(-1, Math.min(1, score / STRONG_SIGNAL));
    const ends = { "--low": `${Math.min(end, 50)}%`, "--high": `${Math.max(end, 50)}%` };
    const word = { open: "b.good", cut: "b.bad", unclear: "span.faint" }[verdict];
    return [colorLabel(color, names), el(`span.lean.${color}`, ends, el("i")), el(word, verdict)];
  });
  const late = new Set(all.filter((signal) => signal.verdict === "open").flatMap((signal) => signal.late_cards));
  return panel("Which colours look open", el("div.rows", rows), late.size > 0 && el("p.faint", `Came late: ${[...late].join("; ")}.`));
}

function pool({ pool: { cards, colors, title, curve: costs }, cards: faces, color_names: names }) {
  if (!total(cards)) return panel("Your pool", el("p", "No picks yet."));
  const most = Math.max(4, ...Object.values(colors));
  const rows = Object.entries(colors).map(([color, held]) => [colorLabel(color, names), bar(held / most, color), el("b", held)]);
  return panel(title, el("div.rows", rows), curve(costs), cardList(cards, faces));
}
