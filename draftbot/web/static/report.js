// What the review, the guide and the history share as views: progress, and copying a deck.

import { el, pause } from "./dom.js";

const POLL_MS = 400;

/** Awaits `work`, and meanwhile keeps `holder` showing how far the server's job of this name is. */
export async function withProgress(work, name, ask, holder) {
  let isDone = false;
  const watch = async () => {
    for (await pause(POLL_MS); !isDone; await pause(POLL_MS)) {
      const { done, total, step } = await ask(`/api/progress/${encodeURIComponent(name)}`);
      if (!isDone && total) holder.replaceChildren(el("span.working", step), el("progress", { value: done, max: total }));
    }
  };
  watch().catch(() => {});
  try {
    return await work;
  } finally {
    isDone = true;
    holder.replaceChildren();
  }
}

async function copy({ currentTarget: button }) {
  const list = button.parentNode.querySelector("textarea");
  try {
    await navigator.clipboard.writeText(list.value);
    button.textContent = "Copied. In Arena: Import";
  } catch {
    list.select();
    button.textContent = "Selected: now copy it";
  }
}

export function withCopyButtons(part) {
  for (const list of part.querySelectorAll(".export")) list.append(el("button", { onclick: copy }, "Copy for Arena"));
  return part;
}

export const saveLink = () => el("a.button", { download: "" }, "Save as a file");
