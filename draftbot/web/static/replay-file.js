// What a self-contained file of replays starts with. Each option of its menu holds a game, gzipped.

import { gameReport } from "./replay.js";

const gameMenu = document.querySelector("select");

async function openChosen() {
  const { value, dataset } = gameMenu.selectedOptions[0];
  const packed = new Blob([Uint8Array.from(atob(dataset.game), (byte) => byte.charCodeAt(0))]);
  const game = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  if (gameMenu.value === value) document.getElementById("game").replaceChildren(gameReport(value, game));
}

gameMenu.onchange = openChosen;
openChosen();
