// Every saved draft, the totals, and the leaks.

import { el } from "./dom.js";
import { saveLink, withProgress } from "./report.js";
import { setMenu } from "./sets.js";

export const title = "History";

export function start(screen) {
  const [menu, progress, save] = [setMenu({ choices: { "": "All" } }), el("p.row.faint", { role: "status" }), saveLink()];
  const form = el("form.row.report", el("label", "Set ", menu), progress, el("span.spacer"), save);
  screen.addForm(form, async ({ set }, { ask, askForPart, show }) => {
    const query = new URLSearchParams(set ? { set } : {});
    save.href = `/api/history/page?${query}`;
    show(await withProgress(askForPart(`/api/history/page?part=true&${query}`), "history", ask, progress), "Your history.");
  });
  menu.onchange = screen.onVisit = () => form.requestSubmit();
}
