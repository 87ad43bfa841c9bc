// The sets on hand, and menus of them.

import { el } from "./dom.js";
import { ask } from "./server.js";

/** Stands for cards of any sets, as in a cube. */
export const ANY_SET = "CUSTOM";

export const about = ask("/api/about");

/** The set that Arena's log has turned to, until the guide has followed it there. */
export const live = { newSet: "" };

function fill(menu, sets) {
  const chosen = menu.value || menu.dataset.wanted;
  menu.dataset.wanted = "";
  const codes = sets.map(({ set }) => set);
  // A choice that was added by `chooseSet` stays for as long as it is chosen.
  const kept = [...menu.options].filter(({ value, selected }) => !codes.includes(value) && (selected || ["", ANY_SET].includes(value)));
  menu.replaceChildren(...kept, ...codes.map((code) => el("option", code)));
  if ([...menu.options].some(({ value }) => value === chosen)) menu.value = chosen;
}

/** A `select` named `set`. `choices` are the titles, by value, of those before the sets. */
export function setMenu({ choices = {}, chosen = "" } = {}) {
  const menu = el("select", { name: "set", "data-wanted": chosen }, Object.entries(choices).map(([value, title]) => el("option", { value }, title)));
  about.then(({ sets }) => fill(menu, sets), () => {});
  return menu;
}

/** The menu that says which set the cards typed on this screen are of. */
export function menuForCards(screen, chosen) {
  screen.hasSetMenu = true;
  return el("label", "Set ", setMenu({ choices: { "": "From the cards", [ANY_SET]: "Any set" }, chosen }));
}

/** Also if the menu lacks it, so that no other set is asked for in its place. */
export function chooseSet(menu, code) {
  if (![...menu.options].some(({ value }) => value === code)) menu.append(el("option", { value: code }, code));
  menu.value = code;
}

/** Call when there may be a new set, so that every menu offers it. */
export async function refreshSets() {
  // The live view reports a server that does not answer.
  const { sets } = await ask("/api/about").catch(() => ({}));
  if (sets) for (const menu of document.querySelectorAll("select[data-wanted]")) fill(menu, sets);
}
