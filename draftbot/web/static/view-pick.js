// Ranking a pack that is typed or pasted.

import { el } from "./dom.js";
import { recall, remember } from "./memory.js";
import { about, menuForCards } from "./sets.js";
import { table } from "./table.js";

export const title = "Pick";

const THINK_SECONDS = 1;

export function start(screen) {
  const kept = recall("pick", {});
  const box = (label, name, placeholder, more = {}) =>
    el("label", label, el("textarea", { name, placeholder, rows: 4, spellcheck: false, ...more }));
  const form = el(
    "form.panel",
    el(
      "div.pair",
      box("The pack", "pack", "A card a line, or separated by ';'. Part of a name will do.", { required: "" }),
      box("Your picks so far", "pool", "Names, or a list from Arena or MTGO. Empty for a first pick."),
    ),
    el(
      "div.row",
      menuForCards(screen, kept.set),
      el("label", "Take ", el("select", { name: "take" }, el("option", 1), el("option", 2))),
      el("button.primary", "Rank the pack"),
    ),
  );
  for (const name of ["pack", "pool", "take"]) if (kept[name]) form.elements[name].value = kept[name];
  const keep = (isRanked) => remember("pick", { ...Object.fromEntries(new FormData(form)), isRanked });
  form.addEventListener("input", () => keep(false));
  screen.addForm(form, async ({ pack, pool, set, take }, { ask, show }) => {
    keep(true);
    const request = { pack, pool, set: set || null, take: Number(take) };
    const view = await ask("/api/pick", request);
    const canThink = view.is_whole_set && view.picks.length > 1 && view.pack_number <= 3;
    show(table({ ...view, is_working: canThink }), view.title);
    screen.reveal(".headline");
    if (!canThink) return;
    const thought = await ask("/api/pick", { ...request, think: THINK_SECONDS });
    show(table(thought), thought.title);
  });
  screen.onVisit = () => {
    screen.onVisit = () => {};
    if (kept.isRanked) about.then(() => form.requestSubmit(), () => {});
  };
}
