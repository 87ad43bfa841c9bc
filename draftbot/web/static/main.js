// The four views, and moving between them.

import { deckReport, deckTitle } from "./deck.js";
import { announce, ask, el } from "./dom.js";
import { usePictures } from "./pictures.js";
import { empty, table, titleOf } from "./table.js";

const VIEWS = ["live", "pick", "evaluate", "practice"];
const RETRY_MS = 2000;
const THINK_SECONDS = 1;

/** A view's parts. `run` gives a task the means to draw, which lapse once a later task starts. */
function screen(name) {
  const root = document.getElementById(`${name}-view`);
  const [form, problem, result] = ["form", "[role=alert]", ".result"].map((part) => root.querySelector(part));
  let latest = 0;
  const draw = (node, spoken) => {
    result.replaceChildren(node);
    if (!root.hidden && spoken) announce(spoken);
  };
  const run = async (task) => {
    const turn = ++latest;
    problem.textContent = "";
    try {
      await task((...shown) => turn === latest && (draw(...shown), true));
    } catch (error) {
      if (turn !== latest) return;
      problem.textContent = error.message;
      result.querySelector(".working")?.remove();
    }
  };
  const onSubmit = (task) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      run((show) => task(Object.fromEntries(new FormData(form)), show));
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
  };
  return { root, form, problem, result, draw, run, onSubmit };
}

const link = (href, text) => el("a.button", { href, target: "_blank" }, text);

async function followLive() {
  const { form, problem, draw, onSubmit } = screen("live");
  onSubmit(async (fields) => {
    await ask("/api/live/pack", fields);
    form.reset();
  });
  for (let version = null; ; ) {
    try {
      const view = await ask(version ? `/api/live?after=${version}` : "/api/live");
      if (view.version === version) continue;
      version = view.version;
      problem.textContent = "";
      const isTyping = form.contains(document.activeElement);
      form.hidden = view.state !== "waiting";
      const links = view.state === "finished" ? [link("/api/live/review", "Review the draft")] : [];
      draw(table(view, { links, below: form }), titleOf(view));
      if (isTyping) form.elements.cards.focus();
    } catch (error) {
      problem.textContent = error.message;
      version = null;
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  }
}

function offerPicks() {
  screen("pick").onSubmit(async ({ pack, pool, set, take }, show) => {
    const request = { pack, pool, set: set || null, take: Number(take) };
    const view = await ask("/api/pick", request);
    const canThink = view.picks.length > 1 && view.pack_number <= 3;
    if (!show(table({ ...view, is_working: canThink }), titleOf(view)) || !canThink) return;
    const thought = await ask("/api/pick", { ...request, think: THINK_SECONDS });
    show(table(thought), titleOf(thought));
  });
}

function offerEvaluation() {
  const report = (found, result) => el(
    "div.stack",
    el("div", el("h2", `${found.set} · model: ${found.model}`), el("h1", deckTitle(found.colors))),
    deckReport({ ...found, cards: found.deck }, found.faces, result, true),
  );
  screen("evaluate").onSubmit(async ({ cards, kind, set, games }, show) => {
    const request = { [kind]: cards, set: set || null };
    show(kind === "pool" ? report(await ask("/api/build", request)) : el("p.panel.working", "Playing it out."));
    const result = await ask("/api/evaluate", { ...request, games: Number(games) });
    show(report(result, result), "The evaluation is ready.");
  });
}

function offerPractice() {
  const { root, form, result, draw, run, onSubmit } = screen("practice");
  const { hint, undo } = form.elements;
  let draft = JSON.parse(localStorage.getItem("practice"));
  let isHinting = false;
  let isLoading = false;

  async function load(next, show, hinting = false) {
    isLoading = true;
    const view = await ask("/api/practice", { ...next, hint: hinting }).finally(() => (isLoading = false));
    const query = new URLSearchParams([["set", next.set], ["seed", next.seed], ...next.picks.map((name) => ["picks", name])]);
    const links = view.state === "finished" ? [link(`/api/practice/review?${query}`, "Review the draft")] : [];
    if (next.picks.length) links.push(el("a.button", { href: `/api/practice/log?${query}` }, "Save the log"));
    const onPick = (name) => isLoading || run((later) => load({ ...next, picks: [...next.picks, name] }, later));
    const shown = (latest) => {
      const place = [...result.querySelectorAll("button.tile")].indexOf(document.activeElement);
      const isCurrent = show(table(latest, { onPick, links }), `${titleOf(latest)}. Pick ${latest.pick_number}.`);
      const isNewPack = next !== draft;
      if (isCurrent && (isNewPack || place >= 0)) {
        result.querySelectorAll("button.tile")[isNewPack ? 0 : place]?.focus({ preventScroll: !isNewPack });
      }
      return isCurrent;
    };
    if (!shown({ ...view, is_working: hinting || !!view.deck })) return;
    [draft, isHinting, undo.disabled, hint.disabled] = [next, hinting, !next.picks.length, view.state !== "picking"];
    hint.setAttribute("aria-pressed", hinting);
    localStorage.setItem("practice", JSON.stringify(draft));
    if (view.deck) {
      const simulation = await ask("/api/evaluate", { pool: view.pool.cards, set: view.set });
      shown({ ...view, deck: { ...view.deck, simulation } });
    } else if (hinting) shown(await ask("/api/practice", { ...next, hint: true, think: THINK_SECONDS }));
  }

  onSubmit(async (_, show) => {
    await ready;
    await load({ set: form.elements.set.value, seed: Math.floor(Math.random() * 1e6), picks: [] }, show);
  });
  hint.onclick = () => isLoading || run((show) => load(draft, show, !isHinting));
  undo.onclick = () => isLoading || run((show) => load({ ...draft, picks: draft.picks.slice(0, -1) }, show));
  document.addEventListener("keydown", (event) => {
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, textarea");
    if (root.hidden || isTaken) return;
    ({ h: hint, u: undo })[event.key.toLowerCase()]?.click();
    moveAmong([...result.querySelectorAll("button.tile")], event);
  });
  hint.disabled = undo.disabled = true;
  draw(empty("Practise against seven bots", "Choose a set and start a new draft. Click a card to take it, or use the arrow keys and Enter."));
  if (draft) {
    ready.then(() => (form.elements.set.value = draft.set));
    run((show) => load(draft, show));
  }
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

function route() {
  const chosen = VIEWS.find((name) => location.hash === `#${name}`) ?? VIEWS[0];
  for (const name of VIEWS) {
    document.getElementById(`${name}-view`).hidden = name !== chosen;
    document.querySelector(`nav a[href="#${name}"]`).ariaCurrent = name === chosen ? "page" : null;
  }
}

async function describeServer() {
  const about = await ask("/api/about");
  for (const choice of document.querySelectorAll("select[name=set]")) {
    choice.append(...about.sets.map(({ set }) => el("option", set)));
  }
  usePictures(about.pictures, () => {
    document.querySelector("#pictures-switch span").textContent = "Card pictures (Scryfall is out of reach)";
  });
}

// The token has become a cookie, and should not stay in the address bar.
history.replaceState(null, "", `/${location.hash}`);
addEventListener("hashchange", route);
route();
const ready = describeServer().catch((error) => document.querySelector("main").prepend(el("p.notice", error.message)));
offerPicks();
offerEvaluation();
offerPractice();
followLive();
