// Building a pool's deck and playing it out.

import { deckReport, deckTitle } from "./deck.js";
import { el, notices } from "./dom.js";
import { setMenu } from "./sets.js";

export const title = "Evaluate";

const report = (found, result) => el(
  "div.stack",
  el("div", el("h2", `${found.set} · model: ${found.model}`), el("h1", deckTitle(found.colors))),
  notices(found.notices),
  deckReport({ ...found, cards: found.deck }, found.faces, result, true),
);

export function start(screen) {
  const option = (value, text, more = {}) => el("option", { value, ...more }, text);
  const form = el(
    "form.panel",
    el("label", "A draft pool, a sealed pool or a deck", el("textarea", {
      name: "cards", rows: 4, required: "", spellcheck: false, placeholder: "Paste a list from Arena or MTGO, or a card a line.",
    })),
    el(
      "div.row",
      el("label", "Set ", setMenu({ blank: "From the cards" })),
      el("label", "Play ", el("select", { name: "kind" }, option("pool", "its best deck"), option("deck", "it as it is"))),
      el("label", "Games ", el("select", { name: "games" }, option(1000, "1,000"), option(5000, "5,000", { selected: "" }), option(20000, "20,000"))),
      el("button.primary", "Evaluate"),
    ),
  );
  screen.addForm(form, async ({ cards, kind, set, games }, { ask, show }) => {
    const request = { [kind]: cards, set: set || null };
    show(kind === "pool" ? report(await ask("/api/build", request)) : el("p.panel.working", "Playing it out."));
    const result = await ask("/api/evaluate", { ...request, games: Number(games) });
    show(report(result, result), "The evaluation is ready.");
  });
}
