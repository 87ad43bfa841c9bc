// The deck editor. The deck and its versions live in the browser; the server only judges them.

import { PLAYING, buildsPanel, copyButton, cutsPanel, expected, explanation, games, manaPanel } from "./deck.js";
import { boards, isBasic } from "./deck-boards.js";
import { versionsPanel } from "./deck-versions.js";
import { counted, el, notices, panel, points, total } from "./dom.js";
import { recall, remember } from "./memory.js";
import { menuForCards } from "./sets.js";

export const title = "Evaluate";

const [DECK, VERSIONS] = ["editor-deck", "editor-versions"];
const [DECK_SIZE, LARGEST_DECK, FEWEST_JUDGED, MOST_VERSIONS] = [40, 60, 30, 11];
const GAMES = 5000;
const NOT_KEPT = "This browser is not keeping the deck, so a reload will lose it. Copy it first.";

const isDeck = (stored) => [stored?.deck, stored?.sideboard, stored?.locks].every((part) => part?.constructor === Object) && !!stored.set;
const isLegal = (cards) => total(cards) >= DECK_SIZE && total(cards) <= LARGEST_DECK;
const storedVersions = () => [recall(VERSIONS, [])].flat().filter(isDeck);

function changed(counts, name, change) {
  const { [name]: copies = 0, ...others } = counts;
  return copies + change > 0 ? { ...others, [name]: copies + change } : others;
}

/** Basic lands come from nowhere and go nowhere. */
function moved(deck, name, from) {
  if (!name || !(deck[from][name] || isBasic(name))) return deck;
  const change = from === "deck" ? -1 : 1;
  const { [name]: _, ...locks } = deck.locks;
  return { ...deck, locks, deck: changed(deck.deck, name, change), sideboard: isBasic(name) ? deck.sideboard : changed(deck.sideboard, name, -change) };
}

export function start(screen) {
  let deck = [recall(DECK)].find(isDeck);
  let versions = storedVersions();
  const earlier = [];
  // The server's latest word on the deck. After an edit it is stale until the next one comes.
  let [found, comparison, result, gain, faces] = [null, null, null, null, {}];
  let [origin, opening, buildProblem, isKept, isPlaying, isStale] = ["", [], "", true, false, false];

  const ofThisSet = () => versions.filter(({ set }) => set === deck.set);
  const draw = (spoken) => screen.draw(editor(), spoken);

  function adopt(next, { words = "", warnings = [] } = {}) {
    if (deck && next !== earlier.at(-1)) earlier.push(deck);
    else earlier.pop();
    if (next.set !== deck?.set) found = null;
    [deck, origin, opening, result, buildProblem, isPlaying, isStale] = [next, words, warnings, null, "", false, true];
    isKept = remember(DECK, deck);
    back.hidden = true;
  }

  async function judge({ ask }, isEdit = false) {
    const { set, sideboard } = deck;
    const others = ofThisSet();
    const before = found?.predicted_win_rate;
    try {
      const decks = [deck.deck, ...others.map((version) => version.deck)];
      const names = ["this deck", ...others.map(({ name }) => name)];
      [found, comparison] = await Promise.all([
        ask("/api/assess", { set, deck: deck.deck, sideboard }),
        others.length && isLegal(deck.deck) ? ask("/api/compare", { set, decks, names, games: 0 }) : null,
      ]);
    } catch (error) {
      // An estimate of some earlier deck must not stand beside this one.
      if (error.name !== "AbortError") [found, comparison] = [null, null];
      if (error.name !== "AbortError") draw();
      throw error;
    }
    [faces, isStale] = [{ ...faces, ...found.faces }, false];
    gain = isEdit && before ? found.predicted_win_rate - before : null;
    draw(`${counted(total(deck.deck), "card")}. ${found.headline}`);
  }

  const refresh = (isEdit) => screen.run((means) => judge(means, isEdit), { keepResult: true });

  function edit(next) {
    if (next === deck) return;
    adopt(next);
    draw();
    refresh(true);
  }

  async function open(pool, set, means) {
    back.hidden = !deck;
    const built = await means.ask("/api/build", { pool, set: set || null, keep_deck: true });
    // Of a deck that is left as it is, a notice says so.
    const words = built.is_built ? "Built from your pool" : "";
    adopt({ set: built.set, deck: built.deck, sideboard: built.sideboard, locks: {} }, { words, warnings: built.notices });
    await judge(means);
    screen.reveal(".estimate");
  }

  function rebuild(event) {
    event.preventDefault();
    const { colors, lands, optimize } = Object.fromEntries(new FormData(event.target));
    const locked = (side) => Object.entries(deck[side]).filter(([name]) => deck.locks[name] === side);
    const pool = Object.entries(deck.deck).reduce((all, [name, copies]) => (isBasic(name) ? all : changed(all, name, copies)), deck.sideboard);
    const options = { colors: colors.trim() || null, lands: lands ? Number(lands) : null, optimize: !!optimize };
    const request = { set: deck.set, pool, pin: Object.fromEntries(locked("deck")), ban: locked("sideboard").map(([name]) => name), ...options };
    screen.run(async (means) => {
      try {
        const built = await means.ask("/api/build", request);
        adopt({ ...deck, deck: built.deck, sideboard: built.sideboard }, { words: "Rebuilt" });
      } catch (error) {
        if (error.name === "AbortError") throw error;
        buildProblem = error.message;
      }
      await judge(means, !buildProblem);
    }, { keepResult: true });
  }

  function play() {
    isPlaying = true;
    draw();
    screen.run(async ({ ask }) => {
      try {
        result = await ask("/api/evaluate", { set: deck.set, deck: deck.deck, sideboard: deck.sideboard, games: GAMES });
      } finally {
        isPlaying = false;
        draw();
      }
    }, { keepResult: true });
  }

  /** Starts from what is stored, which another tab may have added to. */
  function keepVersions(change) {
    versions = change(isKept ? storedVersions() : versions);
    isKept = remember(VERSIONS, versions);
    comparison = null;
    draw();
    refresh();
  }

  function saveVersion(wanted) {
    const taken = ofThisSet().map(({ name }) => name);
    const base = wanted || `${found.colors}, ${lands()} lands`;
    let name = base;
    for (let number = 2; taken.includes(name); number++) name = `${base} (${number})`;
    keepVersions((all) => [...all, { ...deck, name, arena: found.arena }]);
  }

  function lock(name, side) {
    const { [name]: was, ...locks } = deck.locks;
    deck = { ...deck, locks: was === side ? locks : { ...locks, [name]: side } };
    isKept = remember(DECK, deck);
    draw();
  }

  const undo = () => earlier.length && edit(earlier.at(-1));
  const lands = () => Object.entries(deck.deck).reduce((sum, [name, copies]) => sum + (isBasic(name) || faces[name]?.is_land ? copies : 0), 0);

  function estimate() {
    const size = total(deck.deck);
    const change = gain !== null && el(`b.gain.${gain < 0 ? "bad" : "good"}`, { title: "Points from the last change" }, points(gain));
    return el(
      `section.panel.estimate.pinned.${isStale ? "stale" : ""}`,
      expected(size >= FEWEST_JUDGED ? found : null, change),
      el(`p.size.${size === DECK_SIZE ? "" : "bad"}`, `${counted(size, "card")}, ${counted(lands(), "land")}`),
      el(
        "div.row",
        el("button", { type: "button", "data-key": "undo", "aria-disabled": !earlier.length, "aria-keyshortcuts": "U", onclick: undo }, "Undo", el("kbd", "U")),
        found && copyButton(found.arena, "Copy for Arena", "primary"),
      ),
    );
  }

  const rebuildPanel = () => panel(
    "Rebuild",
    el(
      "form.row",
      { onsubmit: rebuild },
      el("label", "Colours ", el("input", { name: "colors", size: 5, maxlength: 10, placeholder: "any", autocomplete: "off", autocapitalize: "off", spellcheck: false })),
      el("label", "Lands ", el("input", { name: "lands", type: "number", placeholder: "any" })),
      el("label", el("input", { name: "optimize", type: "checkbox" }), " Then make every swap that gains"),
      el("button", "Rebuild"),
    ),
    el("p.notice", { role: "alert" }, buildProblem),
    el("p.faint", "Write colours as WU, or WUb to splash black. Pinned cards stay in, and banned ones out."),
  );

  function gamesPanel() {
    if (result) return panel("Simulated games", games(result));
    const button = el("button", { type: "button", onclick: play }, `Play ${counted(GAMES, "game")}`);
    return panel("Simulated games", isPlaying ? el("p.working", PLAYING) : button, el("p.faint", "They show mana trouble and matchups, and do not change the estimate."));
  }

  function editor() {
    const legal = isLegal(deck.deck);
    const use = (other) => edit({ ...deck, deck: other.deck, sideboard: other.sideboard, locks: {} });
    const warnings = new Set([...opening, ...(found?.notices ?? []), ...(result?.notices ?? []), ...(isKept ? [] : [NOT_KEPT])]);
    return el(
      "div.stack",
      el("div.title", el("h2", [deck.set, origin].filter(Boolean).join(" · ")), el("h1", found?.title ?? "Your deck")),
      estimate(),
      el(
        "div.editor",
        boards({
          deck,
          faces,
          values: found?.card_values ?? {},
          onMove: (name, from) => edit(moved(deck, name, from)),
          onBasic: (name, change) => (change > 0 || deck.deck[name]) && edit(moved(deck, name, change > 0 ? "sideboard" : "deck")),
          onLock: lock,
        }),
        el(
          "div.stack.findings",
          notices([...warnings]),
          found && cutsPanel(found, (cut) => isStale || edit(moved(moved(deck, cut.out, "deck"), cut.in, "sideboard"))),
          found && manaPanel(found),
          versionsPanel({
            versions: ofThisSet(),
            comparison,
            canSave: found && !isStale && legal && ofThisSet().length < MOST_VERSIONS,
            onSave: saveVersion,
            onOpen: use,
            onDelete: (gone) => keepVersions((all) => all.filter(({ set, name }) => set !== gone.set || name !== gone.name)),
          }),
        ),
      ),
      el("div.pair", el("div.stack", rebuildPanel(), found && buildsPanel(found.builds, use)), el("div.stack", found && explanation(found), legal && gamesPanel())),
    );
  }

  const reopen = () => {
    back.hidden = true;
    refresh();
  };
  const back = el("button", { type: "button", hidden: "", onclick: reopen }, "Back to the last deck");
  const form = el(
    "form.panel",
    el("label", "A draft pool, a sealed pool or a deck", el("textarea", {
      name: "cards", rows: 3, required: "", spellcheck: false, placeholder: "Paste a list from Arena or MTGO, or a card a line. A pool is built; a deck opens as it is.",
    })),
    el("div.row", menuForCards(screen), el("button.primary", "Evaluate"), back),
  );
  screen.addForm(form, ({ cards, set }, means) => open(cards, set, means));

  screen.onVisit = ([set, list]) => {
    if (list) {
      history.replaceState(null, "", "#evaluate");
      screen.run((means) => open(list, set, means));
    } else if (deck && !found) refresh();
  };
  document.addEventListener("keydown", (event) => {
    const isUndo = event.ctrlKey || event.metaKey ? event.key === "z" : event.key.toLowerCase() === "u";
    if (isUndo && !screen.root.hidden && !event.altKey && !event.target.matches("input, select, textarea")) undo();
  });
}
