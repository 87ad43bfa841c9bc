// The editor's saved versions, and the verdict between them.

import { ranges } from "./charts.js";
import { changes, copyButton } from "./deck.js";
import { el, panel, percent, points } from "./dom.js";

/** `comparison` is of the deck in the editor and then each version, and may be missing. */
export function versionsPanel({ versions, comparison, canSave, onSave, onOpen, onDelete }) {
  const save = (event) => {
    event.preventDefault();
    const { value } = event.target.elements.version;
    event.target.reset();
    onSave(value.trim());
  };
  const compared = comparison?.decks.slice(1) ?? [];
  const rows = compared.map((row, at) => ({ label: versions[at].name, value: row.difference, interval: row.interval, note: row.verdict }));
  const button = (label, version, action) => el("button", { type: "button", "data-key": label, "aria-label": `${label} ${version.name}`, onclick: () => action(version) }, label);
  return panel(
    "Versions",
    el(
      "form.row",
      { onsubmit: save },
      el("input", { name: "version", maxlength: 40, autocomplete: "off", placeholder: "A name, if you like", "aria-label": "Name of the version" }),
      el("button", canSave ? {} : { disabled: "" }, "Save version"),
    ),
    comparison && [
      el("p.verdict", comparison.summary),
      ranges(["Version", "Points"], rows, 0, points),
      el("p.faint", "Each version's expected win rate less this deck's."),
    ],
    versions.map((version, at) => el(
      "div.change",
      { "data-key": version.name },
      el(
        "div.row",
        el("b.spacer", version.name, compared[at] && ` · ${percent(compared[at].predicted_win_rate)}`),
        button("Open", version, onOpen),
        copyButton(version.arena),
        button("Delete", version, onDelete),
      ),
      compared[at] && changes(compared[at]),
    )),
    !versions.length && el("p.faint", "Save this deck, then change it or paste another, to compare the two."),
  );
}
