// The first screen's checks, and the header's news of the engine.

import { el, pause } from "./dom.js";
import { patch } from "./patch.js";
import { ask } from "./server.js";
import { refreshSets } from "./sets.js";

const BUSY_MS = 1000;
const CALM_MS = 3000;
const MARKS = { ok: ["✓", "Ready"], problem: ["!", "Needs you"], unknown: ["?", "Not known yet"] };

const listeners = [];
const newWindowId = () => Math.random().toString(36).slice(2);
let windowId = newWindowId();

/** `draw(setup)` gives the element's children, again whenever the server has answered. */
export function following(node, draw) {
  listeners.push((setup) => patch(node, draw(setup).filter(Boolean)));
  return node;
}

export const progress = ({ step, share }) => el("progress", { "aria-label": step, ...(share != null && { value: share }) });

export const checkRow = ({ name, title, state, detail, remedy = [] }, ...more) => el(
  `li.check.${state}`,
  { "data-key": name },
  el("span.mark", { role: "img", "aria-label": MARKS[state][1] }, MARKS[state][0]),
  el("div", el("strong", title), el("p.faint", detail), remedy.length > 0 && el("ol", remedy.map((step) => el("li", step))), more),
);

function engineRow(engine) {
  const row = { name: "engine", title: "The game engine" };
  if (engine.state === "done") return checkRow({ ...row, state: "ok", detail: "Ready to test your decks." });
  if (engine.state === "failed") {
    return checkRow({ ...row, state: "problem", detail: `Picks work, but decks cannot be tested: ${engine.messages.join(" ")}` });
  }
  const detail = `Getting ready to test decks (${engine.seconds} s). The first time takes a minute or two. Picks do not wait for it.`;
  return engine.state === "running" && checkRow({ ...row, state: "unknown", detail }, progress(engine));
}

export const firstScreen = () => following(el("section.panel.first-screen"), ({ checks, engine }) => [
  el("h2", checks.every(({ state }) => state === "ok") ? "Ready for a draft" : "Before you draft"),
  el("ul.checks", checks.map((check) => checkRow(check)), engineRow(engine)),
]);

export const statusBar = () => following(el("span.status-bar"), ({ engine }) => [
  engine.state === "running" && engine.seconds > 2 && el("a", { href: "#setup" }, "Preparing the engine", progress(engine)),
  engine.state === "failed" && el("a.bad", { href: "#setup" }, "Decks cannot be tested"),
]);

export async function followSetup() {
  // Started from a shortcut, the app stops once its last window has said goodbye.
  addEventListener("pagehide", () => {
    fetch("/api/app/closed", { method: "POST", body: JSON.stringify({ window: windowId }), keepalive: true }).catch(() => {});
  });
  addEventListener("pageshow", ({ persisted }) => persisted && (windowId = newWindowId()));
  for (let database; ; ) {
    // The live view reports a server that does not answer.
    const setup = await ask(`/api/setup?window=${windowId}`).catch(() => null);
    if (setup) for (const listener of listeners) listener(setup);
    // Arena's database brings sets of its own, and its file has a new name after each update.
    const found = setup?.checks.find(({ name }) => name === "database").detail ?? database;
    if (found !== database) refreshSets();
    database = found;
    await pause(setup?.engine.state === "running" ? BUSY_MS : CALM_MS);
  }
}
