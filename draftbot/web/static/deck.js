// The parts of a report on a deck, for a finished draft and for the editor.

import { cardList, pip, pips } from "./cards.js";
import { bar, curve, ranges } from "./charts.js";
import { el, firstClick, notices, panel, percent, points, total } from "./dom.js";

export const PLAYING = "Playing simulated games. The very first time, compiling the engine takes under a minute.";

/** Where the clipboard is out of reach, it shows the list to be copied by hand. */
export function copyButton(arena, label = "Copy", kind = "") {
  const copy = async ({ currentTarget: button }) => {
    try {
      await navigator.clipboard.writeText(arena);
      button.textContent = "Copied. In Arena: Import";
    } catch {
      const list = el("textarea", { readonly: "", rows: 8, "aria-label": "The list for Arena" }, arena);
      button.parentNode.querySelector("textarea")?.remove();
      button.parentNode.append(list);
      list.select();
      button.textContent = "Selected: now copy it";
    }
  };
  return el(`button.${kind}`, { type: "button", onclick: copy }, label);
}

export const changes = (row) => Object.entries(row.changes).map(([title, cards]) => el("p.faint", el("b", `${title}: `), cards));

/** `gain` goes beside the figure. */
export const expected = (found, gain) => el(
  "div",
  el("h2", "Expected win rate"),
  el("strong", percent(found?.predicted_win_rate)),
  found && [gain, el("span.faint", ` ${found.likely}`)],
);

export function explanation(found) {
  const parts = Object.entries(found.named_breakdown).map(([name, gap]) => el("div", el("dt", name), el("dd", gap)));
  return panel(
    "Why this estimate",
    el("dl.breakdown", parts),
    el("p.faint", `Points of win rate, against a usual drafted deck. The estimate is for a typical 17Lands player, who wins about 55%. ${found.rests_on}`),
  );
}

export const manaPanel = (found) => panel(
  "Mana",
  el("ul.sources", Object.entries(found.named_sources).map(([color, lands]) => el("li", pip(color), ` ${lands}`))),
  found.splash ? el("p", found.splash) : null,
  curve(found.curve),
  el("p.faint", "The lands that make or fetch each colour. A main colour wants 7 or more, and a splash 2 to 4."),
);

/** With `onSwap`, each row has a button that makes it. */
export function cutsPanel(found, onSwap) {
  const rows = found.cuts.map((cut) => ({
    label: onSwap ? el("button.swap", { type: "button", onclick: firstClick(() => onSwap(cut)) }, cut.change) : cut.change,
    value: cut.gain,
    interval: cut.interval,
    note: cut.verdict,
  }));
  return panel(
    found.cuts_title,
    rows.length > 0 && ranges(["Change", "Points"], rows, 0, points),
    el("p.faint", found.cuts_note, onSwap && rows.length > 0 && " Choose one to make it."),
  );
}

/** With `onUse`, each build has a button that opens it. */
export function buildsPanel(builds, onUse) {
  const rows = builds.map((row) => ({ label: row.build, value: row.difference, interval: row.difference_interval, note: row.verdict }));
  return builds.length > 0 && panel(
    "Other builds",
    ranges(["Build", "Points"], rows, 0, points),
    el("p.faint", "Each build's expected win rate less this deck's."),
    builds.map((row) => el(
      "div.change",
      { "data-key": row.build },
      el("div.row", el("b.spacer", row.build), onUse && el("button", { type: "button", onclick: firstClick(() => onUse(row)) }, "Open"), copyButton(row.arena)),
      changes(row),
    )),
  );
}

export function games(result) {
  const matchups = result.main_matchups.map((row) => ({
    label: row.colors === "other" ? "Others" : pips(row.colors),
    value: row.win_rate,
    interval: row.interval,
  }));
  const trouble = Object.entries(result.named_trouble).map(([kind, share]) => [el("span", kind), bar(share), el("span", percent(share, 0))]);
  const ignored = result.cards.filter((row) => row.ignored.length);
  return el(
    "div.stack",
    el("p", result.games_summary),
    el("div", el("h2", "Share of games with"), el("div.rows", trouble)),
    matchups.length > 0 && el("div", ranges(["Opponent", "Wins"], matchups, result.win_rate), el("p.faint", "The dashed line is its simulated rate against all of them.")),
    el(
      "details",
      el("summary", result.support_summary),
      ignored.map((row) => el("p.faint", el("b", row.card), ` ignores: ${row.ignored.join("; ")}`)),
    ),
  );
}

/** The view of a finished draft. */
export function deckReport({ deck, cards, set, is_working: isWorking }) {
  const result = deck.simulation;
  const edit = el("a.button", { href: `#evaluate/${[set, deck.arena].map(encodeURIComponent).join("/")}` }, "Edit this deck");
  const list = el("textarea", { readonly: "", rows: 8, "aria-label": "The list for Arena" }, deck.arena);
  const asText = el("details", el("summary", "The list for Arena, as text"), list);
  return [
    result && el("section.panel.estimate", expected(result)),
    result && notices(result.notices),
    el(
      "div.deck",
      panel(deck.contents, cardList(deck.cards, cards), asText),
      el("div.stack", result ? manaPanel(result) : panel("Curve", curve(deck.curve)), copyButton(deck.arena, "Copy for Arena", "primary"), edit),
    ),
    total(deck.sideboard) > 0 && panel("Sideboard", cardList(deck.sideboard, cards)),
    result
      ? el("div.pair", el("div.stack", cutsPanel(result), buildsPanel(result.builds)), el("div.stack", explanation(result), panel("Simulated games", games(result))))
      : isWorking && el("p.panel.working", PLAYING),
  ];
}
