// The switch for the advice that the app draws on Arena's window.

import { el } from "./dom.js";
import { patch } from "./patch.js";
import { ask } from "./server.js";
import { following } from "./setup.js";

/** Empty unless this is the app. */
export function overlaySwitch() {
  const node = el("div.overlay-switch");

  async function send({ target }) {
    const refused = (error) => ({ is_on: !target.checked, state: "failed", detail: error.message });
    patch(node, draw(await ask("/api/overlay/switch", { is_on: target.checked }).catch(refused)));
  }

  // Once it has been clicked, a box no longer follows its attribute.
  function draw({ is_on, state, detail }) {
    const box = node.querySelector("input");
    if (box) box.checked = is_on;
    return [
      el("label", el("input", { type: "checkbox", ...(is_on && { checked: "" }), onchange: send }), " Draw the advice on Arena's cards"),
      el(state === "failed" ? "p.bad" : "p.faint", detail),
    ];
  }

  return following(node, ({ overlay }) => (overlay ? draw(overlay) : []));
}
