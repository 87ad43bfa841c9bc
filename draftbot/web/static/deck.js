// A built deck, and what simulating it found.

import { COLOR_NAMES, cardList, pips, tintOf } from "./cards.js";
import { bar, curve, ranges } from "./charts.js";
import { count, el, panel, percent, points, total } from "./dom.js";

const FEW_GAMES = 30;
const TROUBLE = {
  mulligan: "A mulligan",
  few_lands: "Under 4 lands on turn 5",
  missing_color: "A colour missing then",
  flood: "Flood",
};

export function deckTitle(colors) {
  const named = (letters) => (letters ?? []).map((letter) => COLOR_NAMES[letter.toUpperCase()]);
  const splash = named(colors.match(/[a-z]/g)).join(" and ");
  return `${named(colors.match(/[A-Z]/g)).join("-") || "Colourless"} deck${splash && `, splashing ${splash}`}`;
}

/** `deck` has `cards`, `sideboard`, `curve` and `arena`; `result` is an evaluation, if there is one. */
export function deckReport(deck, cards, result, isWorking) {
  const list = el("textarea", { readonly: "", rows: 8, "aria-label": "The list for Arena" }, deck.arena);
  const asText = el("details", el("summary", "The list for Arena, as text"), list);
  const copy = async ({ currentTarget: button }) => {
    try {
      await navigator.clipboard.writeText(deck.arena);
      button.textContent = "Copied. In Arena: Import";
    } catch {
      const shown = button.closest(".deck").querySelector("details");
      shown.open = true;
      shown.querySelector("textarea").select();
      button.textContent = "Selected: now copy it";
    }
  };
  const waiting = "Playing it out. The very first time, compiling the engine takes up to a minute.";
  return [
    result ? figures(result) : isWorking && el("p.panel.working", waiting),
    el(
      "div.deck",
      panel(`${total(deck.cards)} cards`, cardList(deck.cards, cards), asText),
      el("div.stack", panel("Curve", curve(deck.curve)), el("button.primary", { onclick: copy }, "Copy for Arena")),
    ),
    result && findings(result, cards),
    total(deck.sideboard) > 0 && panel("Sideboard", cardList(deck.sideboard, cards)),
  ];
}

function figures(result) {
  const figure = (title, value, note) => panel(title, el("strong", value), el("p.faint", note));
  const [low, high] = result.interval;
  return el(
    "div.figures",
    figure("Simulated wins", percent(result.win_rate), `${percent(low)} to ${percent(high)}, in ${count(result.games)} games`),
    figure("Predicted in real play", percent(result.predicted_win_rate), `from ${result.evidence.join(", ")}`),
    figure("On the play", percent(result.on_play_win_rate), `on the draw ${percent(result.on_draw_win_rate)}`),
    figure("Simulated exactly", `${result.support.exact} of ${total(result.support)}`, "cards, besides basic lands"),
  );
}

function findings(result, cards) {
  const drawn = result.cards.filter((row) => row.games >= FEW_GAMES).map((row) => ({
    label: row.ignored.length ? el("span", { title: `Ignores: ${row.ignored.join("; ")}` }, `${row.card} *`) : row.card,
    value: row.gih_win_rate,
    interval: row.interval,
    tint: tintOf(cards[row.card]?.colors),
    note: count(row.games),
  }));
  const matchups = result.matchups.filter((row) => row.games >= FEW_GAMES).map((row) => ({
    label: row.colors === "other" ? "Others" : pips(row.colors),
    value: row.win_rate,
    interval: row.interval,
    note: count(row.games),
  })).sort((a, b) => b.value - a.value);
  const trouble = Object.entries(result.mana_trouble).map(([kind, share]) => [
    el("span", TROUBLE[kind] ?? kind), bar(share), el("span", percent(share, 0)),
  ]);
  const starred = result.cards.some((row) => row.ignored.length) ? " * Part of its text is not simulated." : "";
  return el(
    "div.pair",
    drawn.length > 0 && panel(
      "Wins when drawn",
      ranges(["Card", "Wins", "Games"], drawn, result.win_rate),
      el("p.faint", `The dashed line is the deck's own rate.${starred}`),
    ),
    el(
      "div.stack",
      matchups.length > 1 && panel("By opponent", ranges(["Colours", "Wins", "Games"], matchups, result.win_rate)),
      result.builds.length > 0 && builds(result.builds),
      panel("Games with mana trouble", el("div.rows", trouble)),
    ),
  );
}

function builds(rows) {
  const verdict = ([low, high]) => (low > 0 ? "better" : high < 0 ? "worse" : "too close to call");
  const named = (cards) => Object.entries(cards).map(([name, copies]) => `${copies} ${name}`).join("; ");
  const compared = rows.map((row) => ({
    label: row.build, value: row.difference, interval: row.difference_interval, note: verdict(row.difference_interval),
  }));
  return panel(
    "Other builds, on the same shuffles",
    ranges(["Build", "Points", "Verdict"], compared, 0, points),
    rows.map((row) => el(
      "details",
      el("summary", `What changes: ${row.build}`),
      el("p.faint", `In: ${named(row.added)}`),
      el("p.faint", `Out: ${named(row.removed)}`),
    )),
  );
}
