// A draft against bots. The browser holds its set, seed and picks, and every tab shares them.

import { counted, el, empty, pause } from "./dom.js";
import { offerFetch } from "./fetching.js";
import { recall, remember } from "./memory.js";
import { patch } from "./patch.js";
import { about, setMenu } from "./sets.js";
import { table } from "./table.js";

export const title = "Practice";

const THINK_SECONDS = 1;
// A second click or key press so soon was meant for the pack that has gone.
const DOUBLE_CLICK_MS = 450;

const isDraft = (draft) => Array.isArray(draft?.picks);
const stored = () => [recall("practice")].find(isDraft) ?? null;
const putAside = () => [recall("practice-aside", [])].flat().filter(isDraft);
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isSamePod = (one, other) => one.set === other.set && one.seed === other.seed;

export function start(screen) {
  const tool = (name, key, onclick) =>
    el("button", { type: "button", "aria-keyshortcuts": key, "aria-disabled": true, onclick }, `${name} `, el("kbd", key));
  const hint = tool("Hint", "H", () => view?.state === "picking" && load(draft, { hinting: !isHinting }));
  const undo = tool("Undo", "U", () => draft?.picks.length && change(withPicks(draft.picks.slice(0, -1))));
  const menu = setMenu({ chosen: stored()?.set });
  const form = el("form.row.toolbar", el("label", "Set ", menu), el("button", "New draft"), el("span.spacer"), hint, undo);
  const earlier = el("div.row");
  let offer = el("div", { hidden: "" });
  const tiles = () => [...screen.result.querySelectorAll("button.tile")];
  let [draft, view, isHinting, isChanging] = [null, null, false, false];

  const withPicks = (picks, advised = draft.advised ?? []) =>
    ({ ...draft, picks, advised: picks.map((_, at) => advised[at] ?? "") });

  function take(name) {
    if (screen.result.ariaDisabled === "true") return;
    const advised = [...withPicks(draft.picks).advised, view.take[0] ?? ""];
    change(withPicks([...draft.picks, name], advised), { entersPack: true });
  }

  /** The one way to alter the draft. Its cards take no click until they can have been seen. */
  async function change(next, options) {
    if (isChanging) return;
    isChanging = true;
    const seen = pause(DOUBLE_CLICK_MS);
    const turn = (change.turn = {});
    screen.result.ariaDisabled = "true";
    await new Promise((onShown) => load(next, { ...options, isChange: true, onShown }).then(onShown));
    isChanging = false;
    await seen;
    if (turn === change.turn) screen.result.ariaDisabled = null;
  }

  function keep(next) {
    const current = stored();
    if (current && !isSamePod(current, next)) {
      const others = putAside().filter((other) => !isSamePod(other, next));
      if (!remember("practice-aside", [...(current.picks.length ? [current] : []), ...others])) {
        throw new Error("This browser has no room to put the draft aside. Discard one first.");
      }
    }
    if (!remember("practice", next)) screen.alert.textContent = "This browser stores nothing, so a reload would lose the draft.";
  }

  function load(next, { hinting = false, isChange = false, entersPack = false, onShown } = {}) {
    if (isChanging && !isChange) return Promise.resolve();
    return screen.run(async ({ ask, show }) => {
      let found = await ask("/api/practice", { ...next, hint: hinting });
      if (isChange && draft && stored() && !isSame(stored(), draft) && isSamePod(next, draft)) {
        next = stored();
        found = await ask("/api/practice", next);
        screen.alert.textContent = "This draft went on in another tab. Here is where it stands.";
      } else if (isChange) keep(next);
      [draft, isHinting] = [next, hinting];
      const draw = (latest, links) => {
        view = latest;
        show(table(view, { onPick: take, links }), `${view.title}. Pick ${view.pick_number}.`);
      };
      draw({ ...found, is_working: hinting || !!found.deck }, linksFor(draft, found));
      drawTools();
      if (entersPack) tiles()[0]?.focus({ preventScroll: true });
      if (isChange) screen.reveal(".headline");
      onShown?.();
      if (found.state === "finished") found.saved_id = (await ask("/api/practice/save", draft)).id;
      if (found.deck) {
        draw({ ...found, is_working: true }, linksFor(draft, found));
        const simulation = await ask("/api/evaluate", { deck: found.deck.cards, sideboard: found.deck.sideboard, set: found.set });
        draw({ ...found, deck: { ...found.deck, simulation } }, linksFor(draft, found));
      } else if (hinting) {
        draw(await ask("/api/practice", { ...draft, hint: true, think: THINK_SECONDS }), linksFor(draft, found));
      }
    }, { keepResult: true });
  }

  function drawTools() {
    // A disabled button would drop the focus, and the next Enter would go elsewhere.
    undo.ariaDisabled = !draft?.picks.length;
    hint.ariaDisabled = view?.state !== "picking";
    hint.ariaPressed = isHinting;
    if (draft && !menu.matches(":focus") && [...menu.options].some(({ value }) => value === draft.set)) menu.value = draft.set;
    const resume = (other) => el(
      "button",
      { type: "button", "data-key": `${other.set} ${other.seed}`, onclick: () => change(other) },
      `Resume ${other.set}, ${counted(other.picks.length, "pick")}`,
    );
    const discard = (other) => el(
      "button",
      {
        type: "button",
        "data-key": `discard ${other.set} ${other.seed}`,
        "aria-label": `Discard the ${other.set} draft of ${counted(other.picks.length, "pick")}`,
        title: "Discard",
        onclick() {
          if (!confirm(`Discard the ${other.set} draft of ${counted(other.picks.length, "pick")}?`)) return;
          remember("practice-aside", putAside().filter((kept) => !isSamePod(kept, other)));
          drawTools();
        },
      },
      "×",
    );
    const lacking = view && !view.has_text ? view.set : "";
    if (lacking !== (offer.code ?? "")) offer.replaceWith((offer = offerFetch(lacking, { cardsOnly: true, onDone: () => load(draft) })));
    const others = putAside();
    patch(earlier, others.length ? [el("span.faint", "Put aside:"), ...others.map((other) => el("span.joined", resume(other), discard(other)))] : []);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await about.catch(() => {});
    change({ set: menu.value, seed: Math.floor(Math.random() * 1e6), picks: [] }, { entersPack: true });
  });
  addEventListener("storage", ({ key }) => key === "practice" && stored() && load(stored()));
  document.addEventListener("keydown", (event) => {
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, textarea, input");
    if (screen.root.hidden || isTaken) return;
    if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
    ({ h: hint, u: undo })[event.key.toLowerCase()]?.onclick();
    moveAmong(tiles(), event);
  });
  screen.controls.append(form, earlier);
  screen.root.append(offer);
  screen.draw(empty("Practise against seven bots", "Choose a set and start a new draft. Click a card to take it, or use the arrow keys and Enter."));
  drawTools();
  screen.onVisit = () => draft || (stored() && load(stored()));
}

function linksFor(draft, view) {
  const listed = (key) => (draft[key] ?? []).map((name) => [key, name]);
  const query = new URLSearchParams([["set", draft.set], ["seed", draft.seed], ...listed("picks"), ...listed("advised")]);
  const review = view.saved_id ? { href: `#review/${encodeURIComponent(view.saved_id)}` } : { href: `/api/practice/review?${query}`, target: "_blank" };
  return [
    view.state === "finished" && el("a.button", review, "Review the draft"),
    draft.picks.length > 0 && el("a.button", { href: `/api/practice/log?${query}` }, "Save the log"),
  ];
}

function moveAmong(tiles, event) {
  const columns = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step) return;
  const at = tiles.indexOf(document.activeElement);
  const next = tiles[at < 0 ? 0 : at + step];
  if (next) event.preventDefault();
  next?.focus();
}
