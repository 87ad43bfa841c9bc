// The sets on hand, and menus of them.

import { el } from "./dom.js";
import { ask } from "./server.js";

export const about = ask("/api/about");

function fill(menu, sets) {
  const chosen = menu.value || menu.dataset.wanted;
  const blank = [...menu.options].filter((option) => !option.value);
  menu.replaceChildren(...blank, ...sets.map(({ set }) => el("option", set)));
  if (sets.some(({ set }) => set === chosen)) menu.value = chosen;
}

/** A `select` named `set`. `blank` is the title of a first choice that names no set. */
export function setMenu({ blank, chosen = "" } = {}) {
  const menu = el("select", { name: "set", "data-wanted": chosen }, blank && el("option", { value: "" }, blank));
  about.then(({ sets }) => fill(menu, sets), () => {});
  return menu;
}

/** Call after a fetch, so that every menu offers the new set. */
export async function refreshSets() {
  const { sets } = await ask("/api/about");
  for (const menu of document.querySelectorAll("select[data-wanted]")) fill(menu, sets);
}
