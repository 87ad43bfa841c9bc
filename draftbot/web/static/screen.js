// One view's place on the page: its controls, its alert, and the result of its latest task.

import { announce, el } from "./dom.js";
import { patch } from "./patch.js";
import { ask, askForPart } from "./server.js";

export class Screen {
  #task = new AbortController();

  /** A view without a title has no link in the menu. */
  constructor(name, title) {
    this.name = name;
    /** For forms and anything else that is never redrawn. */
    this.controls = el("div.controls.stack");
    this.alert = el("p.notice", { role: "alert" });
    this.result = el("div.result");
    this.root = el("section", { id: `${name}-view`, "aria-label": title ?? name, hidden: "" }, this.controls, this.alert, this.result);
    this.link = el("a", { href: `#${name}` }, title);
    /** Whether a menu here says which set some cards are of. Only then may a message point to one. */
    this.hasSetMenu = false;
    /** Called with the rest of the address each time the view is chosen. */
    this.onVisit = () => {};
    document.querySelector("main").append(this.root);
    if (title) document.querySelector("nav").append(this.link);
  }

  choose(isChosen) {
    this.root.hidden = !isChosen;
    this.link.ariaCurrent = isChosen ? "page" : null;
  }

  /** Changes only what differs, so the focus, a selection and open lists stay as they are. */
  draw(node, spoken) {
    patch(this.result, node ? [node] : []);
    if (!this.root.hidden && spoken) announce(spoken);
  }

  /** Scrolls to a part of the result if it is off the screen, as it often is on a phone. */
  reveal(selector) {
    const part = this.result.querySelector(selector);
    if (!part || this.root.hidden) return;
    const { top, bottom } = part.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) part.scrollIntoView({ block: "start" });
  }

  /**
   * Cancels the task before it. `task` gets `{ask, askForPart, show}`, which all throw once a
   * later task has begun. A refusal is shown, and clears the old result unless `keepResult`.
   */
  async run(task, { keepResult = false } = {}) {
    this.#task.abort();
    const { signal } = (this.#task = new AbortController());
    const current = (answer) => (signal.throwIfAborted(), answer);
    const asker = { signal, controls: this.hasSetMenu ? "set-menu" : "none" };
    let hasShown = false;
    this.alert.textContent = "";
    try {
      await task({
        ask: (path, body) => ask(path, body, asker).then(current),
        askForPart: (path) => askForPart(path, asker).then(current),
        show: (node, spoken) => {
          this.draw(current(node), spoken);
          hasShown = true;
        },
      });
    } catch (error) {
      if (signal.aborted) return;
      this.alert.textContent = error.message;
      if (!keepResult && !hasShown) this.draw(null);
      for (const spinner of this.result.querySelectorAll(".working")) spinner.remove();
    }
  }

  /** Adds a form to the controls. Sending it, also by Ctrl-Enter, runs `task(fields, means)`. */
  addForm(form, task, options) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.run((means) => task(Object.fromEntries(new FormData(form)), means), options);
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
    this.controls.append(form);
  }
}
