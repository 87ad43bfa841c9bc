// The table at one step of a replay. `look(title, names)` shows cards at full size.

import { cost, pips, tintOf } from "./cards.js";
import { BASICS } from "./deck-list.js";
import { counted, el } from "./dom.js";
import { illustrate } from "./pictures.js";

export const PLAYERS = { you: "You", opponent: "Opponent" };
const LOW_LIFE = 5;

export const turnName = ({ turn, active }) => (turn ? `Turn ${turn}, ${active === "you" ? "yours" : "theirs"}` : "Before the game");

/** Each of the things that are alike once, with their number. */
function piles(things, likeness) {
  const found = new Map();
  for (const thing of things) {
    const key = likeness(thing);
    found.set(key, [found.get(key)?.[0] ?? thing, (found.get(key)?.[1] ?? 0) + 1]);
  }
  return [...found.values()];
}

export function board(step, before, faces, look) {
  const permanents = [...step.opponent.battlefield, ...step.you.battlefield];
  const hosts = new Set(permanents.filter(({ row }) => row !== "land").map(({ id }) => id));
  // An attacker and its blockers share a number.
  const fights = permanents.filter(({ id }) => permanents.some(({ blocks }) => blocks === id)).map(({ id }) => id);
  const involved = (one) => (step.involved.includes(one.id) ? "involved" : "");
  const attachments = (host) => permanents.filter(({ attached_to: id }) => id === host.id);
  const times = (copies) => copies > 1 && el("b.copies", `×${copies}`);
  const opening = (name, note = "") => ({ type: "button", title: [name, note, faces[name]?.text].filter(Boolean).join("\n"), onclick: () => look(note, [name]) });

  function tile(name, colors, classes, note, ...foot) {
    const [card, tints] = [faces[name], [...(colors || "C")]];
    const art = el("span.face", { "--first": `var(--${tints[0]})`, "--last": `var(--${tints.at(-1)})` }, el("span.name", name), el("span.foot", foot));
    if (card) {
      Object.assign(art.dataset, { name, arenaId: card.arena_id ?? "", picture: card.picture ?? "" });
      illustrate(art);
    }
    return el(`button.piece.${classes}`, opening(name, note), art);
  }

  function stateOf(one) {
    const fight = fights.indexOf(one.blocks ?? one.id) + 1 || "";
    if (one.is_attacking) return ["attacking", `Attacks ${fight}`.trim()];
    if (one.blocks !== null) return ["blocking", `Blocks ${fight}`.trim()];
    return one.is_tapped ? ["tapped", "Tapped"] : ["", ""];
  }

  function permanent([one, copies]) {
    const [state, word] = stateOf(one);
    const note = [one.is_token && "Token", one.stats, word, one.damage && `${one.damage} damage`, one.counters].filter(Boolean).join(" · ");
    const stats = one.stats && el(`span.stats.${one.counters ? "changed" : ""}`, one.stats);
    return el(
      "li",
      { "data-key": one.id },
      tile(one.name, one.colors, `${state}.${involved(one)}`, note, times(copies), one.damage > 0 && el("b.damage", `−${one.damage}`), stats),
      word && el(`span.state.${state}`, word),
      attachments(one).map((worn) => el(`button.chip.worn.${tintOf(worn.colors)}.${involved(worn)}`, opening(worn.name, `On ${one.name}`), worn.name)),
    );
  }

  function inPlay(side) {
    const loose = side.battlefield.filter((one) => one.row !== "land" && !hosts.has(one.attached_to));
    const likeness = (one) => (one.is_token && !attachments(one).length ? JSON.stringify([{ ...one, id: 0 }, stateOf(one), involved(one)]) : one.id);
    const inOrder = [...loose.filter(({ row }) => row === "creature"), ...loose.filter(({ row }) => row !== "creature")];
    return el("ul.in-play", { "aria-label": "In play" }, piles(inOrder, likeness).map(permanent));
  }

  function lands(side) {
    const all = side.battlefield.filter(({ row }) => row === "land").sort((a, b) => a.is_tapped - b.is_tapped || a.name.localeCompare(b.name));
    const chips = piles(all, (land) => `${land.is_tapped} ${land.name}`).map(([land, copies]) => el("li", el(
      `button.chip.${tintOf(land.colors)}.${land.is_tapped ? "tapped" : ""}`,
      opening(land.name, land.is_tapped ? "Tapped" : ""),
      land.colors.length < 5 && pips(land.colors), land.name, times(copies), land.is_tapped && el("i", "tapped"),
    )));
    return el("ul.lands", { "aria-label": "Lands" }, el("li.label", counted(all.length, "land")), chips);
  }

  function hand(side, isYours) {
    const unseen = side.hand_size - side.hand.length;
    const cards = piles(side.hand, String).map(([name, copies]) => {
      const [colors, price] = [faces[name]?.colors || Object.keys(BASICS).find((color) => BASICS[color] === name), cost(faces[name]?.mana_cost ?? "")];
      const card = isYours ? tile(name, colors, "", "", price, times(copies)) : el(`button.chip.${tintOf(colors)}`, opening(name), name, times(copies));
      return el("li", { "data-key": name }, card);
    });
    const backs = unseen > 0 && el("li.backs", { role: "img", "aria-label": counted(unseen, "unseen card") }, Array.from({ length: unseen }, () => el("i")));
    return el(`ul.hand.${isYours ? "open" : ""}`, { "aria-label": "Hand" }, el("li.label", `${side.hand_size} in hand`), cards, backs);
  }

  function player(who) {
    const side = step[who];
    const change = before ? side.life - before[who].life : 0;
    const pile = (zone, title) => side[zone].length > 0 && el("button.zone", { type: "button", "data-key": zone, onclick: () => look(`${PLAYERS[who]}: ${zone}`, side[zone].toReversed()) }, `${title} ${side[zone].length}`);
    return el(
      `div.player.${step.turn && step.active === who ? "active" : ""}`,
      el(`strong.life.${side.life <= LOW_LIFE ? "bad" : ""}`, { title: "Life" }, `${side.life}`),
      el("b", PLAYERS[who]),
      change !== 0 && el(`b.change.${change < 0 ? "bad" : "good"}`, `${change < 0 ? "−" : "+"}${Math.abs(change)}`),
      el("span.zones", pile("exile", "Exile"), pile("graveyard", "Graveyard"), el("span.faint", `Library ${side.library}`)),
    );
  }

  const stack = step.stack.toReversed().map((item) => el("li", el(
    `button.chip.${tintOf(faces[item.name]?.colors)}`,
    opening(item.name),
    el("span", el("b", item.name), item.is_ability && " (ability)", item.targets.length > 0 && ` → ${item.targets.join("; ")}`),
  )));
  return el(
    "div.replay-board",
    el("section.side.opponent", { "aria-label": "The opponent's side" }, player("opponent"), hand(step.opponent, false), lands(step.opponent), inPlay(step.opponent)),
    el("div.middle", el("span.phase", step.phase), stack.length > 0 && el("ol.on-stack", { "aria-label": "The stack, from the top" }, el("li.label", "Stack"), stack)),
    el("section.side.you", { "aria-label": "Your side" }, inPlay(step.you), lands(step.you), hand(step.you, true), player("you")),
  );
}
