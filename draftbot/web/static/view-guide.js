// The guide to a set, at `#guide`, `#guide/SET` or `#guide/SET/forecast`.

import { el } from "./dom.js";
import { offerFetch } from "./fetching.js";
import { recall, remember } from "./memory.js";
import { saveLink, withCopyButtons } from "./report.js";
import { ask } from "./server.js";
import { about, chooseSet, live, setMenu } from "./sets.js";

export const title = "Guide";

const MOST_OPENED = 3;

export function start(screen) {
  const [menu, save] = [setMenu({ chosen: recall("guide", "") }), saveLink()];
  const source = el("select", { name: "source" }, el("option", { value: "" }, "the best on hand"), el("option", { value: "forecast" }, "the forecast"));
  const lookUp = el("button", { type: "button", onclick: () => screen.result.querySelector("[type=search]")?.focus() }, "Look up a card");
  const form = el("form.row.report", el("label", "Set ", menu), el("label", "From ", source), lookUp, el("span.spacer"), save);
  const address = () => `#${["guide", menu.value, source.value].filter(Boolean).map(encodeURIComponent).join("/")}`;
  const onDone = () => form.requestSubmit();
  let offer = el("div", { hidden: "" });
  screen.addForm(form, async ({ set, source }, { askForPart, show }) => {
    const page = `/api/guide/${encodeURIComponent(set)}/page?${new URLSearchParams(source ? { source } : {})}`;
    save.href = page;
    if (set !== offer.code) {
      show(null);
      offer.replaceWith((offer = offerFetch(set, { onDone })));
    }
    show(withCopyButtons(await askForPart(`${page}&part=true`)), `The guide to ${set}.`);
    remember("guide", set);
    screen.result.querySelector(".lacks-text")?.append(offerFetch(set, { cardsOnly: true, onDone }));
    await search(screen.result, set);
  });
  screen.controls.append(el("div.report", offer));
  form.onchange = () => location.assign(address());
  screen.result.addEventListener("input", ({ target }) => {
    if (target.type !== "search") return;
    // A card that is looked up must not be hidden by a filter.
    for (const any of screen.result.querySelectorAll('[type=radio][value=""]')) any.checked = true;
    search(screen.result, offer.code);
  });
  screen.onVisit = async ([set, from]) => {
    await about.catch(() => {});
    if (screen.root.hidden) return;
    set ||= live.newSet;
    live.newSet = "";
    if (set) {
      chooseSet(menu, set.toUpperCase());
      source.value = from === "forecast" ? from : "";
    }
    history.replaceState(null, "", address());
    form.requestSubmit();
  };
}

async function search(result, set) {
  const box = result.querySelector("[type=search]");
  if (!box) return;
  const text = box.value.trim();
  const path = `/api/guide/${encodeURIComponent(set)}/search?${new URLSearchParams({ text })}`;
  const { cards, note = "" } = text ? await ask(path).catch((error) => ({ note: error.message })) : {};
  if (!box.isConnected || text !== box.value.trim()) return;
  const rows = [...result.querySelectorAll(".tiers > details")];
  const found = rows.filter((row) => !cards || cards.includes(row.dataset.key));
  for (const row of rows) {
    row.hidden = !found.includes(row);
    row.open = !row.hidden && found.length <= MOST_OPENED;
  }
  result.querySelector(".found").textContent = cards?.length && !found.length ? `Nothing is known yet of ${cards.join("; ")}.` : note;
}
