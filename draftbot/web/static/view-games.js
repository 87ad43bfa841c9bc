// The saved games. `#games/DRAFT` shows only those of one draft.

import { el } from "./dom.js";
import { saveLink } from "./report.js";

export const title = "Games";

export function start(screen) {
  const [save, every] = [saveLink(), el("a.button", { href: "#games" }, "All your games")];
  screen.controls.append(el("div.row.report", every, el("span.spacer"), save));
  screen.onVisit = ([draft]) => screen.run(async ({ askForPart, show }) => {
    const query = new URLSearchParams(draft ? { draft } : {});
    every.hidden = !draft;
    save.href = `/api/games/page?${query}`;
    show(await askForPart(`/api/games/page?part=true&${query}`), "Your games.");
  });
}
