// The viewer of a game, real or simulated: on the page, and inside a self-contained file.

import { face } from "./cards.js";
import { el } from "./dom.js";
import { patch } from "./patch.js";
import { board, turnName } from "./replay-board.js";

const STEP_MS = 1400;
const SWIPE_PX = 50;
const ICONS = {
  "Previous turn": "M4 4h2v12H4zM16 4v12l-9-6z",
  "Previous step": "M13 3l1.5 1.5L9 10l5.5 5.5L13 17l-7-7z",
  Play: "M6 3v14l11-7z",
  Pause: "M5 4h4v12H5zM11 4h4v12h-4z",
  "Next step": "M7 3L5.5 4.5 11 10l-5.5 5.5L7 17l7-7z",
  "Next turn": "M14 4h2v12h-2zM4 4v12l9-6z",
};

function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 20 20");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** `game` has a `replay` and its `faces`. Its `remarks`, if any, are marked at their steps. */
export const viewer = (key, game) => Object.assign(el("game-replay", { "data-key": key }), { game });

/** The remarks on a real game. With `open`, each that has a step leads there. */
export function remarkList(remarks, open) {
  return el("ul.remarks", remarks.map((remark) => el(
    `li.${remark.is_fault ? "fault" : ""}`,
    el("span", el("b", `${remark.title}. `), remark.text),
    open && remark.step !== null && el("button", { type: "button", onclick: () => open(remark.step) }, "Show"),
  )));
}

customElements.define("game-replay", class extends HTMLElement {
  #at = 0;
  #timer = null;
  #parts = null;
  #onKey = (event) => this.#press(event);

  get #steps() {
    return this.game.replay.steps;
  }

  /** Not those of the opening hand, which may be judged only after this is drawn. */
  get #slips() {
    return this.game.remarks?.filter((remark) => remark.is_fault && remark.turn) ?? [];
  }

  connectedCallback() {
    document.addEventListener("keydown", this.#onKey);
    if (!this.#parts) this.#build();
  }

  disconnectedCallback() {
    document.removeEventListener("keydown", this.#onKey);
    this.#setPlaying(false);
  }

  /** Goes to a step, and brings the table into view. */
  reveal(at) {
    this.#go(at);
    this.scrollIntoView({ block: "start" });
    this.#parts.slider.focus({ preventScroll: true });
  }

  #build() {
    const button = (name, keys, act) => el("button", { type: "button", title: `${name} (${keys})`, "aria-label": name, onclick: act }, icon(name));
    this.#parts = {
      back: [button("Previous turn", "Shift ←", () => this.#goByTurn(-1)), button("Previous step", "←", () => this.#go(this.#at - 1))],
      play: button("Play", "P", () => this.#setPlaying(!this.#timer)),
      on: [button("Next step", "→", () => this.#go(this.#at + 1)), button("Next turn", "Shift →", () => this.#goByTurn(1))],
      slider: el("input", { type: "range", min: 0, max: this.#steps.length - 1, "aria-label": "Step", oninput: (event) => this.#go(event.target.valueAsNumber) }),
      caption: el("div.caption", { role: "status" }),
      table: el("div.table-top"),
      moves: el("div.moves", { role: "group", "aria-label": "Every step" }),
      closeUp: el("div.close-up", { popover: "" }),
    };
    const { back, play, on, slider, caption, table, moves, closeUp } = this.#parts;
    const faults = new Set(this.#slips.map((remark) => remark.step));
    this.#steps.forEach((step, at) => moves.append(
      step.turn === this.#steps[at - 1]?.turn ? "" : el("h3", turnName(step)),
      el(`button.${step.is_play ? "play" : ""}.${faults.has(at) ? "fault" : ""}`, { type: "button", tabindex: -1, onclick: () => this.#go(at) }, step.text),
    ));
    this.#followSwipes(table);
    this.append(el("div.stage", el("div.transport", el("div.buttons", back, play, on), slider, caption), table), el("div.move-list", moves), closeUp);
    this.#show(0);
  }

  #followSwipes(area) {
    let from = null;
    area.addEventListener("pointerdown", (event) => (from = event.pointerType === "touch" ? event : null));
    area.addEventListener("pointerup", ({ clientX, clientY }) => {
      const [across, down] = from ? [clientX - from.clientX, clientY - from.clientY] : [0, 0];
      if (Math.abs(across) > Math.max(SWIPE_PX, 2 * Math.abs(down))) this.#go(this.#at - Math.sign(across));
    });
  }

  #press(event) {
    const isTyping = event.target.matches("input, select, textarea") && event.target !== this.#parts.slider;
    const { top, bottom } = this.getBoundingClientRect();
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey || bottom <= 0 || top >= innerHeight) return;
    const move = (way) => (event.shiftKey ? this.#goByTurn(way) : this.#go(this.#at + way));
    const act = {
      arrowleft: () => move(-1),
      arrowright: () => move(1),
      home: () => this.#go(0),
      end: () => this.#go(Infinity),
      p: () => this.#setPlaying(!this.#timer),
    }[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act();
  }

  #setPlaying(isPlaying) {
    clearInterval(this.#timer);
    const last = this.#steps.length - 1;
    if (isPlaying && this.#at === last) this.#show(0);
    this.#timer = isPlaying ? setInterval(() => {
      this.#show(this.#at + 1);
      if (this.#at === last || !this.offsetParent) this.#setPlaying(false);
    }, STEP_MS) : null;
    const [{ play }, name] = [this.#parts, isPlaying ? "Pause" : "Play"];
    Object.assign(play, { title: `${name} (P)`, ariaLabel: name }).replaceChildren(icon(name));
  }

  /** Going back leads first to the start of this turn. */
  #goByTurn(way) {
    const steps = this.#steps;
    const { turn } = steps[way < 0 ? Math.max(this.#at - 1, 0) : this.#at];
    const found = steps.findIndex((step) => (way < 0 ? step.turn === turn : step.turn > turn));
    this.#go(found < 0 ? Infinity : found);
  }

  #go(at) {
    if (this.#timer) this.#setPlaying(false);
    this.#show(at);
  }

  #show(wanted) {
    const [steps, { back, on, slider, caption, table, moves, closeUp }] = [this.#steps, this.#parts];
    const at = (this.#at = Math.max(0, Math.min(wanted, steps.length - 1)));
    const remarks = this.#slips.filter((remark) => remark.step === at);
    Object.assign(slider, { value: at, ariaValueText: `${turnName(steps[at])}: step ${at + 1} of ${steps.length}` });
    for (const button of back) button.ariaDisabled = at === 0;
    for (const button of on) button.ariaDisabled = at === steps.length - 1;
    patch(caption, [el("h2", turnName(steps[at])), el("p", steps[at].text)]);
    patch(table, [...remarks.map((remark) => el("p.notice", remark.text)), board(steps[at], steps[at - 1], this.game.faces, (...cards) => this.#look(...cards))]);
    closeUp.togglePopover(false);
    moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const line = moves.querySelectorAll("button")[at];
    line.ariaCurrent = "step";
    // Only the list scrolls, and never the page.
    const offset = line.offsetTop - moves.scrollTop;
    if (offset < 40 || offset > moves.clientHeight - 80) moves.scrollTop = line.offsetTop - moves.clientHeight / 3;
  }

  #look(title, names) {
    const { closeUp } = this.#parts;
    const cards = names.map((name) => el("li", el("div.tile", this.game.faces[name] ? face(name, this.game.faces[name]) : el("span.face", el("span.name", name)))));
    const close = el("button", { type: "button", onclick: () => closeUp.togglePopover(false) }, "Close");
    closeUp.replaceChildren(el("div.row", el("b.spacer", title), close), el("ul.pack", { "--across": Math.min(names.length, 4) }, cards));
    closeUp.togglePopover(true);
    close.focus({ preventScroll: true });
  }
});

/** A whole game: its title, what its review says, and the viewer. `working` says what is yet to come. */
export function gameReport(key, game, working) {
  const open = (step) => document.querySelector(`game-replay[data-key="${CSS.escape(key)}"]`).reveal(step);
  return el(
    "div.stack",
    { "data-key": key },
    el("header", el("h1", game.replay.title), game.about && el("p.faint", game.about)),
    (game.notices ?? []).map((text) => el("p.notice", text)),
    game.remarks && el("section.panel", el("h2", "Review"), remarkList(game.remarks, open), working ? el("p.faint.working", working) : el("p.faint", game.summary)),
    viewer(key, game),
  );
}
