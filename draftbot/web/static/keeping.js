// Keeping sets up to date: the question that is asked once, and the sets of the day.

import { el } from "./dom.js";
import { offerFetch } from "./fetching.js";
import { ask } from "./server.js";
import { following, onSetup, refreshSetup } from "./setup.js";

const COST = "draftbot then downloads cards from Scryfall and results from 17Lands by itself: some hundreds of MB a set, and again when those grow.";

let problem = "";
const refusal = () => problem && el("p.bad.line", { role: "alert" }, `That did not work: ${problem}`);

async function keep(isWanted) {
  problem = await ask("/api/settings", { keep_sets_up_to_date: isWanted }).then(() => "", (error) => error.message);
  await refreshSetup();
}

export const question = () => following(el("section.question", { "aria-label": "Keeping sets up to date" }), ({ settings, is_offline }) => (
  settings.keep_sets_up_to_date !== null || is_offline ? [] : [
    el("p.grow", el("strong", "Keep sets up to date?"), " A new set gets much better advice. ", el("span.faint", COST)),
    el("button.primary", { onclick: () => keep(true) }, "Yes, keep them up to date"),
    el("button", { onclick: () => keep(false) }, "No, only when I click"),
    refusal(),
  ]
));

export const keepingSwitch = () => following(el("div.panel.keeping"), ({ settings, is_offline }) => {
  const isOn = Boolean(settings.keep_sets_up_to_date);
  // A box that was clicked no longer follows its attribute, so another answer gets another box.
  const box = el("input", { type: "checkbox", "data-key": `${isOn} ${problem}`, ...(isOn && { checked: "" }), onchange: ({ target }) => keep(target.checked) });
  return [el("label", box, " Keep sets up to date"), el("p.faint", is_offline ? "draftbot was started offline, so it cannot fetch." : COST), refusal()];
});

/** The set being drafted, Arena's newest, and any that were fetched lately. */
export function currentSets() {
  const rows = new Map();
  const list = el("ul.current-sets");
  onSetup(({ sets }) => {
    for (const [set, row] of rows) if (!sets.includes(set) && rows.delete(set)) row.remove();
    for (const set of sets.filter((code) => !rows.has(code))) {
      list.append(rows.set(set, el("li", el("strong", set), offerFetch(set, { isListed: true }))).get(set));
    }
  });
  return el("section.panel.sets-panel", el("h2", "Current sets"), list);
}
