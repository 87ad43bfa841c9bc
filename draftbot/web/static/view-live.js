// The draft that Arena's log shows, and then its games.

import { el, notices, panel, pause } from "./dom.js";
import { offerFetch } from "./fetching.js";
import { currentSets, question } from "./keeping.js";
import { overlaySwitch } from "./overlay.js";
import { remarkList } from "./replay.js";
import { ask } from "./server.js";
import { live, refreshSets } from "./sets.js";
import { firstScreen } from "./setup.js";
import { placeOf, table } from "./table.js";
import { tracker } from "./tracker.js";

export const title = "Live draft";

const RETRY_MS = 2000;

export async function start(screen) {
  const label = el("label", { for: "typed" });
  const typed = el("input", {
    id: "typed", name: "cards", required: "", autocomplete: "off", spellcheck: false,
    placeholder: "Part of each name will do: stock up; tome bl; glyphm",
  });
  // A box of one line would turn the line breaks between pasted names into spaces.
  typed.addEventListener("paste", (event) => {
    const lines = event.clipboardData.getData("text").trim().split(/\s*[\r\n]\s*/);
    if (lines.length < 2) return;
    event.preventDefault();
    typed.setRangeText(lines.join("; "), typed.selectionStart, typed.selectionEnd, "end");
  });
  const form = el("form.panel", { hidden: "" }, label, el("div.row", typed, el("button.primary", "Rank it")));
  const trouble = el("div");
  screen.addForm(form, (fields, means) => means.ask("/api/live/pack", fields), { keepResult: true });
  screen.controls.append(trouble, question());
  const [checks, sets] = [firstScreen(), currentSets()];
  let offer = el("div", { hidden: "" });
  screen.root.append(checks, sets, offer, overlaySwitch());
  let shown = null;

  function show(view) {
    const isNewPlace = !shown || placeOf(view) !== placeOf(shown);
    if (isNewPlace) {
      typed.value = view.is_typed ? view.pack.join("; ") : "";
      screen.alert.textContent = "";
    }
    checks.hidden = sets.hidden = view.state !== "idle" || Boolean(view.game);
    // The checks say this too, and what to do about it.
    view.notices = view.notices.filter((text) => checks.hidden || !text.includes("found no Arena log"));
    if (view.set !== shown?.set) offer.replaceWith((offer = offerFetch(view.set)));
    if (view.is_whole_set && view.set && !(view.set === shown?.set && shown.is_whole_set)) {
      live.newSet = view.set;
      refreshSets();
    }
    form.hidden = Boolean(view.game) || (view.state !== "waiting" && !view.is_typed);
    label.textContent = view.prompt;
    screen.draw(view.game ? tracker(view) : el("div.stack", view.last_review && lastReview(view), table(view, { links: linksFor(view) })), view.title);
    if (shown && view.state !== "waiting" && (isNewPlace || view.state !== shown.state)) screen.reveal(".headline");
    shown = view;
  }

  for (let version = null; ; ) {
    try {
      const view = await ask(version ? `/api/live?after=${version}` : "/api/live", null, { controls: "fetch-offer" });
      trouble.replaceChildren();
      if (view.version !== version) show(view);
      version = view.version;
    } catch (error) {
      trouble.replaceChildren(...notices([error.message]));
      version = null;
      await pause(RETRY_MS);
    }
  }
}

function lastReview({ last_review: review, last_game: saved }) {
  const open = saved === review.id && ((step) => (location.hash = `#replay/${saved}/${step}`));
  return panel(
    "Your last game",
    el("p", review.about),
    Boolean(review.their_spells) && el("p.faint", review.their_spells),
    remarkList(review.remarks, open),
    el(`p.faint.${review.is_working ? "working" : ""}`, review.summary),
  );
}

function linksFor({ state, set, saved_id: id, is_whole_set: hasGuide, last_game: game }) {
  const replay = game && el("a.button", { href: `#replay/${game}` }, "Replay your last game");
  if (state === "idle") return [el("a.button", { href: "#history" }, "Your earlier drafts"), replay];
  if (state !== "finished") return [hasGuide && el("a.button", { href: `#guide/${encodeURIComponent(set)}` }, "Guide")];
  const place = id ? { href: `#review/${encodeURIComponent(id)}` } : { href: "/api/live/review", target: "_blank" };
  return [replay, el("a.button", place, "Review the draft")];
}
