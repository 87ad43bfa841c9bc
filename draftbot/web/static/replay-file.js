// What a self-contained file of replays starts with. It holds each game gzipped, and may list them.

import { el } from "./dom.js";
import { gameReport } from "./replay.js";

const [gameList, gameHolder] = ["list", "game"].map((id) => document.getElementById(id));

async function openChosen() {
  const address = location.hash;
  const stored = [...document.querySelectorAll("template")].find(({ id }) => !gameList || address === `#replay/${id}`);
  if (gameList) gameList.hidden = !!stored;
  gameHolder.replaceChildren();
  if (!stored) return;
  const packed = new Blob([Uint8Array.from(atob(stored.dataset.game), (byte) => byte.charCodeAt(0))]);
  const game = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const back = gameList ? el("p.row", el("a.button", { href: "#" }, "All the games")) : "";
  if (location.hash === address) gameHolder.replaceChildren(back, gameReport(stored.id, game));
}

addEventListener("hashchange", openChosen);
openChosen();
