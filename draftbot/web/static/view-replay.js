// One played game with its review, at `#replay/ID`, or at `#replay/ID/12` with that step shown.

import { el } from "./dom.js";
import { gameReport } from "./replay.js";
import { saveLink } from "./report.js";

const JUDGING = "Judging the opening hand. The very first time, compiling the engine takes under a minute.";

export function start(screen) {
  const save = saveLink();
  screen.controls.append(el("div.row", el("a.button", { href: "#games" }, "All your games"), el("span.spacer"), save));

  screen.onVisit = ([id = "", step]) => screen.run(async ({ ask, show }) => {
    const address = `/api/games/${encodeURIComponent(id)}`;
    save.href = `${address}/page`;
    show(null);
    const game = await ask(`${address}?quick=true`);
    show(gameReport(id, game, game.is_whole ? null : JUDGING), game.about);
    if (step) screen.result.querySelector("game-replay").reveal(Number(step) || 0);
    else scrollTo(0, 0);
    if (!game.is_whole) show(gameReport(id, await ask(address)));
  });
}
