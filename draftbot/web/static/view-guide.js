// The guide to a set, at `#guide` or `#guide/SET`.

import { el } from "./dom.js";
import { offerFetch } from "./fetching.js";
import { recall, remember } from "./memory.js";
import { saveLink, withCopyButtons } from "./report.js";
import { about, chooseSet, setMenu } from "./sets.js";

export const title = "Guide";

const MOST_OPENED = 3;
const plain = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N} ]/gu, "").toLowerCase();

export function start(screen) {
  const [menu, save] = [setMenu({ chosen: recall("guide", "") }), saveLink()];
  const source = el("select", { name: "source" }, el("option", { value: "" }, "the best on hand"), el("option", { value: "forecast" }, "the forecast"));
  const lookUp = el("button", { type: "button", onclick: () => screen.result.querySelector("[type=search]")?.focus() }, "Look up a card");
  const form = el("form.row.report", el("label", "Set ", menu), el("label", "From ", source), lookUp, el("span.spacer"), save);
  let offer = el("div", { hidden: "" });
  screen.addForm(form, async ({ set, source }, { askForPart, show }) => {
    const page = `/api/guide/${encodeURIComponent(set)}/page?${new URLSearchParams(source ? { source } : {})}`;
    save.href = page;
    if (set !== offer.code) {
      show(null);
      offer.replaceWith((offer = offerFetch(set, { onDone: () => form.requestSubmit() })));
    }
    show(withCopyButtons(await askForPart(`${page}&part=true`)), `The guide to ${set}.`);
    remember("guide", set);
    search(screen.result);
  });
  screen.controls.append(el("div.report", offer));
  form.onchange = () => form.requestSubmit();
  screen.result.addEventListener("input", ({ target }) => {
    if (target.type !== "search") return;
    // A card that is looked up must not be hidden by a filter.
    for (const any of screen.result.querySelectorAll('[type=radio][value=""]')) any.checked = true;
    search(screen.result);
  });
  screen.onVisit = async ([set]) => {
    await about.catch(() => {});
    if (set) chooseSet(menu, set.toUpperCase());
    form.requestSubmit();
  };
}

function search(result) {
  const wanted = plain(result.querySelector("[type=search]")?.value ?? "").trim();
  const rows = [...result.querySelectorAll(".tiers > details")];
  const named = rows.filter((row) => plain(row.dataset.key).includes(wanted));
  const found = new Set(named.length ? named : rows.filter((row) => plain(row.textContent).includes(wanted)));
  for (const row of rows) {
    row.hidden = !found.has(row);
    row.open = found.has(row) && found.size <= MOST_OPENED;
  }
}
