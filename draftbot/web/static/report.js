// What the review, the guide and the history share as views: progress, and copying a deck.

import { copyButton } from "./deck.js";
import { el, pause } from "./dom.js";

const POLL_MS = 400;

/** Awaits `work`, and meanwhile keeps `holder` showing how far the server's job of this name is. */
export async function withProgress(work, name, ask, holder) {
  let isDone = false;
  const watch = async () => {
    for (await pause(POLL_MS); !isDone; await pause(POLL_MS)) {
      const { done, total, step } = await ask(`/api/progress/${encodeURIComponent(name)}`);
      if (!isDone && total) holder.replaceChildren(el("span.working", step), total > 1 ? el("progress", { value: done, max: total }) : "");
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

export function withCopyButtons(part) {
  for (const list of part.querySelectorAll(".export")) list.append(copyButton(list.querySelector("textarea").value, "Copy for Arena"));
  return part;
}

export const saveLink = () => el("a.button", { download: "" }, "Save as a file");
