// The review of one saved draft, at `#review/ID`, or at `#review/ID/P1p3` with that pick open.

import { el } from "./dom.js";
import { saveLink, withCopyButtons, withProgress } from "./report.js";

export function start(screen) {
  const [progress, save] = [el("p.row.faint", { role: "status" }), saveLink()];
  screen.controls.append(el("div.row.report", el("a.button", { href: "#history" }, "All drafts"), progress, el("span.spacer"), save));

  function open(place) {
    const picks = [...screen.result.querySelectorAll("[data-place]")].filter((pick) => pick.dataset.place === place);
    for (const pick of picks) pick.open = true;
    if (picks.length) picks[0].scrollIntoView({ block: "center" });
    else scrollTo(0, 0);
  }

  screen.onVisit = ([id = "", place]) => screen.run(async ({ ask, askForPart, show }) => {
    const page = `/api/reviews/${encodeURIComponent(id)}/page`;
    save.href = page;
    show(null);
    show(withCopyButtons(await askForPart(`${page}?part=true&quick=true`)), "The review.");
    open(place);
    show(withCopyButtons(await withProgress(askForPart(`${page}?part=true`), id, ask, progress)));
  });
}
