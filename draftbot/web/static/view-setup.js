// The checks, fetching a set ahead of its draft, and stopping the app.

import { el, empty } from "./dom.js";
import { offerFetch } from "./fetching.js";
import { currentSets, keepingSwitch } from "./keeping.js";
import { ask } from "./server.js";
import { firstScreen, following, followSetup, statusBar } from "./setup.js";
import { winRatesForm } from "./win-rates.js";

export const title = "Setup";

async function quit() {
  await ask("/api/app/quit", {});
  document.body.replaceChildren(el("main", empty("draftbot has stopped", "You can close this window.")));
  window.close();
}

export function start(screen) {
  const offer = el("div");
  const code = el("input", { id: "set-code", name: "set", required: "", maxlength: 40, autocomplete: "off", placeholder: "Such as SOS" });
  const form = el(
    "form.panel",
    el("label", { for: "set-code" }, "To fetch or refresh a set before you draft it, type its code"),
    el("div.row", code, el("button", "Look it up")),
  );
  screen.controls.append(firstScreen(), keepingSwitch(), currentSets());
  screen.addForm(form, ({ set }) => offer.replaceChildren(offerFetch(set.trim().toUpperCase(), { isListed: true })));
  screen.controls.append(offer, winRatesForm(), following(el("div.row"), ({ folder, is_app }) => [
    el("p.faint.spacer", `Your drafts and sets are in ${folder}`),
    is_app && el("button", { onclick: () => screen.run(quit) }, "Quit draftbot"),
  ]));
  document.querySelector("nav").after(statusBar());
  followSetup();
}
