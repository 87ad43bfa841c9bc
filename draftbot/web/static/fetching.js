// What a set's advice rests on, and the offer to fetch or refresh it.

import { el } from "./dom.js";
import { patch } from "./patch.js";
import { ask } from "./server.js";
import { ANY_SET, refreshSets } from "./sets.js";
import { progress } from "./setup.js";

const BUSY_MS = 500;
const CALM_MS = 2000;

/** Asks the server for as long as it is shown, since a fetch may start by itself. */
class FetchOffer extends HTMLElement {
  #timer;
  #problem = "";
  #isWatched = false;
  #staysUrgent = false;
  #restsOn;

  connectedCallback() {
    if (!this.hidden) this.#update();
  }

  disconnectedCallback() {
    clearTimeout(this.#timer);
  }

  #later(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.closest("[hidden]") ? this.#later(BUSY_MS) : this.#update()), ms);
  }

  async #update() {
    let refusal;
    const path = `/api/fetch?set=${encodeURIComponent(this.code)}`;
    const offer = await ask(path, null, { controls: "fetch-offer" }).catch((error) => void (refusal = error.message));
    if (!this.isConnected) return;
    this.#later([offer?.fetch.state, offer?.check.state].includes("running") ? BUSY_MS : CALM_MS);
    if (!offer) return this.#show(false, el("p.faint", refusal));
    const isRunning = offer.fetch.state === "running";
    const hasEnded = this.#isWatched && !isRunning;
    const hasNews = hasEnded || offer.rests_on !== (this.#restsOn ?? offer.rests_on);
    [this.#isWatched, this.#restsOn] = [isRunning, offer.rests_on];
    this.#staysUrgent &&= isRunning;
    this.#draw(offer);
    if (!hasNews) return;
    await refreshSets();
    if (offer.is_on_hand) this.onDone?.();
  }

  async #send(path, body) {
    this.#problem = "";
    try {
      await ask(path, body);
      if (path === "/api/fetch") [this.#isWatched, this.#staysUrgent] = [true, this.classList.contains("urgent")];
    } catch (error) {
      this.#problem = error.message;
    }
    await this.#update();
  }

  #show(isUrgent, ...children) {
    this.classList.toggle("urgent", isUrgent);
    patch(this, children.flat().filter(Boolean));
  }

  #draw(offer) {
    const { set, is_on_hand, is_offline, is_kept_up_to_date, is_unfinished, new_dumps, fetch, check } = offer;
    if (offer.is_private_cube) return this.#show(false, el("p.faint", `${set} is your own cube, so there is nothing to fetch.`));
    const known = [this.isListed && offer.rests_on, ...offer.sources].filter(Boolean).join(" ");
    const about = !this.cardsOnly && known && el("p.faint.line", { "data-key": "about" }, known);
    if (fetch.state === "running") {
      const cancel = el("button", { "data-key": "cancel", onclick: () => this.#send("/api/fetch/cancel", { set }) }, "Cancel");
      // It stays where it was, so as not to move the pack from under the player's eyes.
      return this.#show(this.#staysUrgent, el("p.step", fetch.step), progress(fetch), cancel, about);
    }
    const failures = [this.#problem, ...[fetch, check].flatMap(({ state, messages }) => (state === "failed" ? messages : []))];
    const failed = failures.filter(Boolean).map((text) => el("p.bad.line", { role: "alert" }, `That did not work: ${text}`));
    const start = (label) => (is_offline
      ? el("p.faint", "draftbot was started offline, so it cannot fetch.")
      : el("button.primary", { onclick: () => this.#send("/api/fetch", { set, cards_only: this.cardsOnly }) }, label));
    const isOffered = !is_kept_up_to_date && fetch.state !== "cancelled";
    const isUrgent = this.cardsOnly || isOffered || (!is_on_hand && fetch.state === "failed");
    const urge = (text, label) => this.#show(isUrgent, el("p.grow", text), start(label), failed, about);
    if (this.cardsOnly) {
      if (fetch.state === "done") return this.#show(false, fetch.messages.map((text) => el("p.faint", text)));
      return urge(`The rules text of ${set} is not on this computer. It is a small download from Scryfall.`, "Fetch card text");
    }
    if (fetch.state === "cancelled") return urge(`Fetching ${set} was cancelled. What has arrived is kept.`, "Go on fetching");
    if (fetch.state === "failed") {
      const next = is_kept_up_to_date ? " draftbot will try again later." : "";
      return urge(`${set} was not fetched${is_on_hand ? " in full. What has arrived is kept" : ""}.${next}`, "Try again");
    }
    if (!is_on_hand) {
      return urge(`${set} is new to draftbot. Fetching its cards and any 17Lands data improves the advice.`, `Fetch ${set}`);
    }
    if (is_unfinished) return urge(`${set} was not fetched in full.`, "Go on fetching");
    if (new_dumps.length) return urge(`17Lands has new data for ${set}.`, `Refresh ${set}`);
    const automatic = el("input", {
      type: "checkbox",
      ...(offer.checks_automatically && { checked: "" }),
      onchange: ({ target }) => this.#send("/api/settings", { check_for_new_data: target.checked }),
    });
    return this.#show(
      false,
      about,
      !is_offline && el("button", { onclick: () => this.#send("/api/fetch/check", { set }) }, `Check 17Lands for new ${set} data`),
      !(is_offline || is_kept_up_to_date || this.isListed) && el("label.faint", automatic, " Check automatically"),
      check.state === "running" && el("p.faint.working", check.step),
      (check.state === "idle" ? fetch : check).messages.map((text) => check.state !== "failed" && el("p.faint", text)),
      failed,
    );
  }
}
customElements.define("fetch-offer", FetchOffer);

/**
 * `onDone` follows each step of a fetch that brought news.
 * One that `isListed` stands by no advice, and so says itself what that rests on.
 */
export function offerFetch(set, { cardsOnly = false, isListed = false, onDone } = {}) {
  // A draft of several sets, or of none that is known, has nothing to fetch.
  const hidden = !set || set === ANY_SET || set.includes("+");
  return Object.assign(el("fetch-offer", { "data-key": set }), { code: set, cardsOnly, isListed, onDone, hidden });
}
