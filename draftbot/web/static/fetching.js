// The offer to fetch or refresh a set. Only a click, or the box for automatic checks, uses the network.

import { el } from "./dom.js";
import { patch } from "./patch.js";
import { ask } from "./server.js";
import { ANY_SET, refreshSets } from "./sets.js";
import { progress } from "./setup.js";

const BUSY_MS = 500;
const CALM_MS = 30000;

/** Asks the server for as long as it is on the page. */
class FetchOffer extends HTMLElement {
  #timer;
  #problem = "";
  #isWatched = false;

  connectedCallback() {
    if (!this.hidden) this.#update();
  }

  disconnectedCallback() {
    clearTimeout(this.#timer);
  }

  async #update() {
    const offer = await ask(`/api/fetch?set=${encodeURIComponent(this.code)}`).catch((error) => void (this.#problem = error.message));
    if (!this.isConnected) return;
    const isBusy = [offer?.fetch.state, offer?.check.state].includes("running");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#update(), isBusy ? BUSY_MS : CALM_MS);
    if (!offer) return this.#show(false, el("p.faint", this.#problem));
    this.#draw(offer);
    this.#problem = "";
    if (this.#isWatched && offer.fetch.state !== "running") {
      this.#isWatched = false;
      await refreshSets();
      if (offer.fetch.state === "done") this.onDone?.();
    }
    this.#isWatched = offer.fetch.state === "running";
  }

  async #send(path, body) {
    try {
      await ask(path, body);
      this.#isWatched ||= path === "/api/fetch";
    } catch (error) {
      this.#problem = error.message;
    }
    await this.#update();
  }

  #show(isUrgent, ...children) {
    this.classList.toggle("urgent", isUrgent);
    patch(this, children.flat().filter(Boolean));
  }

  #draw({ set, is_on_hand, is_offline, new_dumps, checks_automatically, fetch, check, is_private_cube }) {
    if (is_private_cube) return this.#show(false, el("p.faint", `${set} is your own cube, so there is nothing to fetch.`));
    if (fetch.state === "running") return this.#show(true, el("p.grow", fetch.step), progress(fetch));
    const failures = [this.#problem, ...[fetch, check].flatMap(({ state, messages }) => (state === "failed" ? messages : []))];
    const failed = failures.filter(Boolean).map((text) => el("p.bad.line", { role: "alert" }, `That did not work: ${text}`));
    const start = (label) => (is_offline
      ? el("p.faint", "draftbot was started offline, so it cannot fetch.")
      : el("button.primary", { onclick: () => this.#send("/api/fetch", { set, cards_only: this.cardsOnly }) }, label));
    const urge = (text, label) => this.#show(true, el("p.grow", text), start(label), failed);
    if (this.cardsOnly) {
      if (fetch.state === "done") return this.#show(false, fetch.messages.map((text) => el("p.faint", text)));
      return urge(`The rules text of ${set} is not on this computer. It is a small download from Scryfall.`, "Fetch card text");
    }
    if (!is_on_hand) {
      return urge(`${set} is new to draftbot. Fetching its cards and any 17Lands data improves the advice.`, `Fetch ${set}`);
    }
    if (new_dumps.length) return urge(`17Lands has new data for ${set}.`, `Refresh ${set}`);
    if (fetch.state === "failed") return urge(`${set} was not fetched in full. What has arrived is kept.`, "Try again");
    const automatic = el("input", {
      type: "checkbox",
      ...(checks_automatically && { checked: "" }),
      onchange: ({ target }) => this.#send("/api/settings", { check_for_new_data: target.checked }),
    });
    return this.#show(
      false,
      !is_offline && el("button", { onclick: () => this.#send("/api/fetch/check", { set }) }, `Check 17Lands for new ${set} data`),
      !is_offline && el("label.faint", automatic, " Check automatically"),
      check.state === "running" && el("p.faint.working", check.step),
      [fetch, check].flatMap(({ state, messages }) => (state === "done" ? messages : [])).map((text) => el("p.faint.line", text)),
      failed,
    );
  }
}
customElements.define("fetch-offer", FetchOffer);

/** `onDone` follows a fetch that succeeded. */
export function offerFetch(set, { cardsOnly = false, onDone } = {}) {
  // A draft of several sets, or of none that is known, has nothing to fetch.
  const hidden = !set || set === ANY_SET || set.includes("+");
  return Object.assign(el("fetch-offer", { "data-key": set }), { code: set, cardsOnly, onDone, hidden });
}
