// The deck editor. The deck and its versions live in the browser; the server only judges them.

import { PLAYING, buildsPanel, copyButton, cutsPanel, expected, explanation, games, manaPanel } from "./deck.js";
import { boards } from "./deck-boards.js";
import { DECK_SIZE, arenaList, isBasic, isDeck, isLegal, isSamePool, moved, poolOf } from "./deck-list.js";
import { Versions } from "./deck-store.js";
import { versionsPanel } from "./deck-versions.js";
import { counted, el, notices, panel, points, total } from "./dom.js";
import { offerFetch } from "./fetching.js";
import { recall, remember } from "./memory.js";
import { viewer } from "./replay.js";
import { menuForCards } from "./sets.js";

export const title = "Evaluate";

const DECK = "editor-deck";
const FEWEST_JUDGED = 30;
const GAMES = 5000;
const NOT_KEPT = "This browser is not keeping the deck, so a reload will lose it. Copy it first.";

/** The pins and bans, as the server takes them. */
function wishesOf(deck) {
  const locked = (side) => Object.entries(deck[side]).filter(([name]) => deck.locks[name] === side);
  return { pin: Object.fromEntries(locked("deck")), ban: locked("sideboard").map(([name]) => name) };
}

export function start(screen) {
  let deck = [recall(DECK)].find(isDeck);
  const versions = new Versions(() => found && compareAgain());
  const earlier = [];
  // The server's latest word on the deck. After an edit it is stale until the next one comes.
  let [found, comparison, result, gain, faces] = [null, null, null, null, {}];
  let [origin, opening, buildProblem, reading, isKept, isPlaying, isStale] = ["", [], "", "", true, false, true];
  let [watched, isDealing] = [null, false];
  // A gain counts from the last whole deck, and not from halfway through a swap.
  let lastWhole = null;
  const rates = new WeakMap();

  const draw = (spoken) => screen.draw(editor(), spoken);
  const keep = () => (isKept = remember(DECK, deck));

  function adopt(next, { words = "", warnings = [] } = {}) {
    if (deck && next !== earlier.at(-1)) earlier.push(deck);
    else earlier.pop();
    if (!deck || !isSamePool(deck, next)) [found, comparison, lastWhole] = [null, null, null];
    else if (next.deck !== deck.deck && (total(deck.deck) === DECK_SIZE || !lastWhole)) lastWhole = deck;
    if (next.deck !== deck?.deck) [origin, opening, result, gain, watched] = [words, warnings, null, null, null];
    [deck, buildProblem, isPlaying, isDealing, isStale] = [next, "", false, false, true];
    keep();
    back.hidden = true;
  }

  function learn(answer) {
    faces = { ...faces, ...answer.faces };
    deck.arenaNames = answer.arena_names;
    keep();
  }

  async function rateOf({ set, deck: cards }, ask) {
    if (!rates.has(cards)) rates.set(cards, (await ask("/api/assess", { set, deck: cards })).predicted_win_rate);
    return rates.get(cards);
  }

  async function judge({ ask }) {
    const { set, sideboard } = deck;
    const rivals = versions.of(deck).filter((version) => isLegal(version.deck));
    try {
      found = await ask("/api/assess", { set, deck: deck.deck, sideboard, ...wishesOf(deck) });
      rates.set(deck.deck, found.predicted_win_rate);
      learn(found);
      gain = lastWhole && found.predicted_win_rate - (await rateOf(lastWhole, ask));
      isStale = false;
      draw(`${counted(total(deck.deck), "card")}. ${found.headline}`);
      // However many versions there are, they do not hold up the estimate.
      const request = { set, decks: [deck, ...rivals].map((each) => each.deck), names: ["this deck", ...rivals.map(({ name }) => name)], games: 0 };
      comparison = rivals.length && isLegal(deck.deck) ? { ...(await ask("/api/compare", request)), rivals, of: deck.deck } : null;
    } catch (error) {
      if (error.name === "AbortError") throw error;
      // An estimate of some earlier deck must not stand beside this one.
      [found, comparison] = [isStale ? null : found, null];
      draw();
      throw error;
    }
    draw();
  }

  function refresh() {
    draw();
    screen.run(judge, { keepResult: true });
  }

  function compareAgain() {
    comparison = null;
    refresh();
  }

  function edit(next) {
    if (next === deck) return;
    adopt(next);
    refresh();
  }

  async function open(pool, set, means) {
    back.hidden = !deck;
    const built = await means.ask("/api/build", { pool, set: set || null, keep_deck: true });
    const words = built.is_built ? "Built from your pool." : "Your deck is left as it is.";
    adopt({ set: built.set, deck: built.deck, sideboard: built.sideboard, locks: {} }, { words, warnings: built.notices });
    learn(built);
    draw();
    screen.reveal(".estimate");
    await judge(means);
  }

  function rebuild(event) {
    event.preventDefault();
    const { colors, lands } = Object.fromEntries(new FormData(event.target));
    const options = { colors: colors.trim() || null, lands: lands ? Number(lands) : null, optimize: true };
    const request = { set: deck.set, pool: poolOf(deck), ...wishesOf(deck), ...options };
    screen.run(async (means) => {
      try {
        const built = await means.ask("/api/build", request);
        adopt({ ...deck, deck: built.deck, sideboard: built.sideboard }, { words: "Rebuilt." });
      } catch (error) {
        if (error.name === "AbortError") throw error;
        buildProblem = error.message;
      }
      draw();
      await judge(means);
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

  function watch() {
    const seed = watched ? watched.seed + 1 : 0;
    isDealing = true;
    draw();
    screen.run(async ({ ask }) => {
      try {
        watched = { ...(await ask("/api/evaluate", { set: deck.set, deck: deck.deck, games: 1, seed, log: true })), seed };
      } finally {
        isDealing = false;
        draw();
      }
      screen.result.querySelector("game-replay").reveal(0);
    }, { keepResult: true });
  }

  function saveVersion(wanted) {
    const colors = found && !isStale ? found.colors : counted(total(deck.deck), "card");
    versions.save(deck, wanted || `${colors}, ${counted(lands(), "land")}`, arenaList(deck, faces));
    compareAgain();
  }

  function lock(name, side) {
    const { [name]: was, ...locks } = deck.locks;
    edit({ ...deck, locks: was === side ? locks : { ...locks, [name]: side } });
  }

  function read(place) {
    reading = reading === place ? "" : place;
    draw();
  }

  /** It keeps the pins and bans that it meets. */
  function useBuild(other) {
    const locks = Object.entries(deck.locks).filter(([name, side]) => !!other.deck[name] === (side === "deck"));
    edit({ ...deck, deck: other.deck, sideboard: other.sideboard, locks: Object.fromEntries(locks) });
  }

  const undo = () => earlier.length && edit(earlier.at(-1));
  const lands = () => Object.entries(deck.deck).reduce((sum, [name, copies]) => sum + (isBasic(name) || faces[name]?.is_land ? copies : 0), 0);

  function estimate() {
    const size = total(deck.deck);
    const change = gain !== null && el(`b.gain.${gain < 0 ? "bad" : "good"}`, { title: "Points since the last whole deck" }, points(gain));
    return el(
      `section.panel.estimate.pinned.${isStale ? "stale" : ""}`,
      expected(size >= FEWEST_JUDGED ? found : null, change),
      el(`p.size.${size === DECK_SIZE ? "" : "bad"}`, `${counted(size, "card")}, ${counted(lands(), "land")}`),
      el(
        "div.row",
        el("button", { type: "button", "data-key": "undo", "aria-disabled": !earlier.length, "aria-keyshortcuts": "U", onclick: undo }, "Undo", el("kbd", "U")),
        copyButton(arenaList(deck, faces), "Copy for Arena", "primary"),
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
      el("button", "Rebuild"),
    ),
    el("p.notice", { role: "alert" }, buildProblem),
    el("p.faint", "Write colours as WU, or WUb to splash black. Pinned cards stay in, and banned ones out."),
  );

  const watchButton = (label) => (isDealing ? el("p.working", PLAYING) : !isPlaying && el("button", { type: "button", "data-key": "watch", onclick: watch }, label));
  const watchedGame = () => el(
    "section.stack",
    { "data-key": "watched" },
    el("div.row", el("b.spacer", watched.replay.title), watchButton("Another game")),
    viewer(`seed-${watched.seed}`, watched),
  );

  function gamesPanel() {
    const watching = !watched && watchButton("Watch a game");
    if (result) return panel("Simulated games", el("div.stack", games(result), el("div.row", watching)));
    const button = !isDealing && el("button", { type: "button", onclick: play }, `Play ${counted(GAMES, "game")}`);
    return panel("Simulated games", isPlaying ? el("p.working", PLAYING) : el("div.row", button, watching), el("p.faint", "They show mana trouble and matchups, and do not change the estimate."));
  }

  function editor() {
    const legal = isLegal(deck.deck);
    const warnings = new Set([...opening, ...(found?.notices ?? []), ...(result?.notices ?? []), ...(isKept ? [] : [NOT_KEPT]), ...versions.problems]);
    return el(
      "div.stack",
      el("div.title", el("h2", deck.set), el("h1", found?.title ?? "Your deck"), el("p.faint", origin)),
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
          reading,
          textOffer: found?.has_text === false && offerFetch(deck.set, { cardsOnly: true, onDone: refresh }),
          onRead: read,
        }),
        el(
          "div.stack.findings",
          notices([...warnings]),
          found && cutsPanel(found, (cut) => isStale || edit(moved(moved(deck, cut.out, "deck"), cut.in, "sideboard"))),
          found && manaPanel(found),
          versionsPanel({
            deck,
            versions,
            comparison,
            onSave: saveVersion,
            onOpen: ({ set, deck, sideboard, locks, arenaNames }) => edit({ set, deck, sideboard, locks, arenaNames }),
            onChange: compareAgain,
          }),
        ),
      ),
      el("div.pair", el("div.stack", rebuildPanel(), found && buildsPanel(found.builds, useBuild)), el("div.stack", found && explanation(found), legal && gamesPanel())),
      watched && watchedGame(),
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
