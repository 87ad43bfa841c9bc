// The parts of a report on a deck, for a finished draft and for the editor.

import { COLOR_NAMES, cardList, pip, pips } from "./cards.js";
import { bar, curve, ranges } from "./charts.js";
import { count, el, notices, panel, percent, points, total } from "./dom.js";

const FEW_GAMES = 100;
const FIELDS = { draft: "drafted decks", sealed: "sealed decks", deck: "deck" };
const BREAKDOWN = { cards: "Cards", colors: "Colour pair", mana: "Mana", curve: "Curve and synergy" };
const TROUBLE = {
  mulligan: "A mulligan",
  few_lands: "Under 4 lands on turn 5",
  missing_color: "A colour missing then",
  flood: "60% lands or more",
};

export const PLAYING = "Playing it out. The very first time, compiling the engine takes a minute or two.";

export function deckTitle(colors) {
  const named = (letters) => (letters ?? []).map((letter) => COLOR_NAMES[letter.toUpperCase()]);
  const splash = named(colors.match(/[a-z]/g)).join(" and ");
  return `${named(colors.match(/[A-Z]/g)).join("-") || "Colourless"} deck${splash && `, splashing ${splash}`}`;
}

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

export const rangeText = ([low, high], format = percent) => `${format(low)} to ${format(high)}`;

export function changes({ added, removed }) {
  const named = (cards) => Object.entries(cards).map(([name, copies]) => (copies > 1 ? `${copies} ${name}` : name)).join("; ");
  if (!total(added) && !total(removed)) return el("p.faint", "The same cards.");
  return [el("p.faint", el("b", "In: "), named(added) || "nothing"), el("p.faint", el("b", "Out: "), named(removed) || "nothing")];
}

export function explanation(found) {
  const parts = Object.entries(found.breakdown).map(([name, gap]) => el("div", el("dt", BREAKDOWN[name]), el("dd", points(gap))));
  return panel(
    "Why this estimate",
    el("dl.breakdown", parts),
    el("p.faint", `Points of win rate, against a usual drafted deck. The estimate is for a typical 17Lands player, who wins about 55%. It rests on ${found.evidence.join(", ")}, and its range covers what those leave in doubt.`),
  );
}

export const manaPanel = (found) => panel(
  "Mana",
  el("ul.sources", Object.entries(found.sources_by_color).map(([color, lands]) => el("li", pip(color), ` ${lands} ${COLOR_NAMES[color].toLowerCase()}`))),
  curve(found.curve),
  el("p.faint", "The lands that make or fetch each colour. A main colour wants 7 or more, and a splash 3."),
);

/** With `onSwap`, each row has a button that makes it. */
export function cutsPanel(found, onSwap) {
  const words = (cut) => (cut.out && cut.in ? ["Cut ", el("b", cut.out), " for ", el("b", cut.in)] : [cut.out ? "Cut " : "Add ", el("b", cut.out ?? cut.in)]);
  const rows = found.cuts.map((cut) => ({
    label: onSwap ? el("button.swap", { type: "button", onclick: () => onSwap(cut) }, words(cut)) : words(cut),
    value: cut.gain,
    interval: cut.interval,
    note: cut.verdict,
  }));
  const none = total(found.sideboard) ? "No single swap gains anything." : "There is no sideboard to swap from.";
  return panel(
    "Best swaps",
    rows.length ? ranges(["Swap", "Points"], rows, 0, points) : el("p", none),
    rows.length > 0 && el("p.faint", `What each swap alone adds to the expected win rate.${onSwap ? " Choose one to make it." : ""}`),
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
      el("div.row", el("b.spacer", row.build), onUse && el("button", { type: "button", onclick: () => onUse(row) }, "Open"), copyButton(row.arena)),
      changes(row),
    )),
  );
}

export function games(result) {
  const matchups = result.matchups.filter((row) => row.games >= FEW_GAMES).map((row) => ({
    label: row.colors === "other" ? "Others" : pips(row.colors),
    value: row.win_rate,
    interval: row.interval,
  })).sort((a, b) => b.value - a.value);
  const trouble = Object.entries(result.mana_trouble).map(([kind, share]) => [
    el("span", TROUBLE[kind] ?? kind), bar(share), el("span", percent(share, 0)),
  ]);
  const ignored = result.cards.filter((row) => row.ignored.length);
  return el(
    "div.stack",
    el("p", `A program won ${percent(result.win_rate)} with it (${rangeText(result.interval)}) in ${count(result.games)} games against ${FIELDS[result.field]}: ${percent(result.on_play_win_rate)} on the play, ${percent(result.on_draw_win_rate)} on the draw. It plays some cards badly, so this is a detail and not the verdict.`),
    el("div", el("h2", "Share of games with"), el("div.rows", trouble)),
    matchups.length > 1 && el("div", ranges(["Opponent", "Wins"], matchups, result.win_rate), el("p.faint", "The dashed line is its simulated rate against all of them.")),
    el(
      "details",
      el("summary", `${result.support.exact} of ${total(result.support)} cards are simulated in full`),
      ignored.map((row) => el("p.faint", el("b", row.card), ` ignores: ${row.ignored.join("; ")}`)),
    ),
  );
}

/** A finished draft. `deck` has `cards`, `sideboard`, `curve` and `arena`; `result` is its evaluation, if there is one. */
export function deckReport(deck, cards, result, isWorking, set) {
  const edit = el("a.button", { href: `#evaluate/${[set, deck.arena].map(encodeURIComponent).join("/")}` }, "Edit this deck");
  const list = el("textarea", { readonly: "", rows: 8, "aria-label": "The list for Arena" }, deck.arena);
  const asText = el("details", el("summary", "The list for Arena, as text"), list);
  return [
    result && el(
      "section.panel.estimate",
      el("div", el("h2", "Expected win rate"), el("strong", percent(result.predicted_win_rate)), el("span.faint", ` likely ${rangeText(result.predicted_interval)}`)),
    ),
    result && notices(result.notices),
    el(
      "div.deck",
      panel(`${total(deck.cards)} cards`, cardList(deck.cards, cards), asText),
      el("div.stack", result ? manaPanel(result) : panel("Curve", curve(deck.curve)), copyButton(deck.arena, "Copy for Arena", "primary"), edit),
    ),
    total(deck.sideboard) > 0 && panel("Sideboard", cardList(deck.sideboard, cards)),
    result
      ? el("div.pair", el("div.stack", cutsPanel(result), buildsPanel(result.builds)), el("div.stack", explanation(result), panel("Simulated games", games(result))))
      : isWorking && el("p.panel.working", PLAYING),
  ];
}
