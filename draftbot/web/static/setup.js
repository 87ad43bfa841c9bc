// The first screen's checks, and the header's news of the engine.

import { el, pause } from "./dom.js";
import { patch } from "./patch.js";
import { ask } from "./server.js";
import { refreshSets } from "./sets.js";

const BUSY_MS = 1000;
const CALM_MS = 3000;
const MARKS = { ok: ["✓", "Ready"], problem: ["!", "Needs you"], unknown: ["?", "Not known yet"] };

const FILES = {
  log: ["Choose the log", "Paste the path of Player.log, or of its folder. In Explorer, right-click it and choose Copy as path."],
  database: ["Choose the database", "Paste the path of the folder that Arena is installed in, or of its Raw_CardDatabase file."],
};

const listeners = [];
const refusals = {};
const newWindowId = () => Math.random().toString(36).slice(2);
let windowId = newWindowId();
let asked = 0;

export const onSetup = (listener) => listeners.push(listener);

/** `draw(setup)` gives the element's children, again whenever the server has answered. */
export function following(node, draw) {
  onSetup((setup) => patch(node, draw(setup).filter(Boolean)));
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
  const detail = `Getting ready to test decks (${engine.seconds} s). The first time takes under a minute. Picks do not wait for it.`;
  return engine.state === "running" && checkRow({ ...row, state: "unknown", detail }, progress(engine));
}

async function choose(name, path, form) {
  refusals[name] = await ask("/api/setup/file", { name, path }).then(() => "", (error) => error.message);
  if (!refusals[name]) {
    form.reset();
    form.closest("details").open = false;
  }
  await refreshSetup();
}

function chooser(name, isChosen) {
  const [title, help] = FILES[name];
  const onsubmit = (event) => {
    event.preventDefault();
    choose(name, event.target.elements.path.value, event.target);
  };
  return el("details.chooser", el("summary", isChosen ? `${title} again` : title), el(
    "form",
    { onsubmit },
    el("p.faint", help),
    el(
      "div.row",
      el("input", { name: "path", "aria-label": `The path of the ${name}`, required: "", autocomplete: "off", spellcheck: false }),
      el("button.primary", "Use it"),
      isChosen && el("button", { type: "button", onclick: ({ target }) => choose(name, "", target.form) }, "Search for it instead"),
    ),
    refusals[name] && el("p.bad", { role: "alert" }, `That did not work: ${refusals[name]}`),
  ));
}

export const firstScreen = () => following(el("section.panel.first-screen"), ({ checks, engine, settings, can_choose_files }) => [
  el("h2", checks.every(({ state }) => state === "ok") ? "Ready for a draft" : "Before you draft"),
  el(
    "ul.checks",
    checks.map((check) => checkRow(check, can_choose_files && check.name in FILES && chooser(check.name, Boolean(settings[check.name])))),
    engineRow(engine),
  ),
]);

export const statusBar = () => following(el("span.status-bar"), ({ engine }) => [
  engine.state === "running" && engine.seconds > 2 && el("a", { href: "#setup" }, "Preparing the engine", progress(engine)),
  engine.state === "failed" && el("a.bad", { href: "#setup" }, "Decks cannot be tested"),
]);

export async function refreshSetup() {
  const turn = ++asked;
  // The live view reports a server that does not answer.
  const setup = await ask(`/api/setup?window=${windowId}`).catch(() => null);
  // An answer from before a change must not undo it on the page.
  if (setup && turn === asked) for (const listener of listeners) listener(setup);
  return setup;
}

export async function followSetup() {
  // Started from a shortcut, the app stops once its last window has said goodbye.
  addEventListener("pagehide", () => {
    fetch("/api/app/closed", { method: "POST", body: JSON.stringify({ window: windowId }), keepalive: true }).catch(() => {});
  });
  addEventListener("pageshow", ({ persisted }) => persisted && (windowId = newWindowId()));
  for (let database; ; ) {
    const setup = await refreshSetup();
    // Arena's database brings sets of its own, and its file has a new name after each update.
    const found = setup?.checks.find(({ name }) => name === "database").detail ?? database;
    if (found !== database) refreshSets();
    database = found;
    await pause(setup?.engine.state === "running" ? BUSY_MS : CALM_MS);
  }
}
