// The editor's saved versions, and the verdict between them.

import { ranges } from "./charts.js";
import { changes, copyButton } from "./deck.js";
import { isLegal } from "./deck-list.js";
import { counted, el, firstClick, panel, percent, points, total } from "./dom.js";

/** `comparison` is `of` some cards and then each of its `rivals`, and may be missing. */
export function versionsPanel({ deck, versions, comparison, onSave, onOpen, onChange }) {
  const save = (event) => {
    event.preventDefault();
    const { value } = event.target.elements.version;
    event.target.reset();
    onSave(value.trim());
  };
  const compared = new Map(comparison?.rivals.map(({ id }, at) => [id, comparison.decks[at + 1]]));
  const button = (label, version, action) => el("button", { type: "button", "data-key": label, "aria-label": `${label} ${version.name}`, onclick: firstClick(() => action(version)) }, label);
  const changing = (change) => (version) => {
    change(version);
    onChange();
  };
  const row = (version, note, buttons, below) => el("div.change", { "data-key": version.id }, el("div.row", el("b.spacer", version.name, note && ` · ${note}`), buttons), below);
  const usual = (version) => [button("Open", version, onOpen), copyButton(version.arena), button("Delete", version, changing((gone) => versions.setDeleted(gone, true)))];
  const undoing = (version) => [
    button("Undelete", version, changing((back) => versions.setDeleted(back, false))),
    button("Delete for good", version, changing((gone) => versions.forget(gone))),
  ];
  const folded = (title, listed, buttons) => listed.length > 0 && el(
    "details",
    { "data-key": title },
    el("summary", `${title} (${listed.length})`),
    listed.toReversed().map((version) => row(version, version.set, buttons(version))),
  );
  const own = versions.of(deck);
  return panel(
    "Versions",
    el(
      "form.row",
      { onsubmit: save },
      el("input", { name: "version", maxlength: 40, autocomplete: "off", placeholder: "A name, if you like", "aria-label": "Name of the version" }),
      el("button", { onclick: (event) => event.detail < 2 }, "Save version"),
    ),
    comparison && verdict(comparison, comparison.of !== deck.deck),
    own.map((version) => {
      const rated = compared.get(version.id);
      const note = isLegal(version.deck) ? rated && percent(rated.predicted_win_rate) : `${counted(total(version.deck), "card")}, so not compared`;
      return row(version, note, usual(version), rated && changes(rated));
    }),
    !own.length && el("p.faint", "Save this deck, then change it or paste another from its pool, to compare the two."),
    folded("Of other pools", versions.all.filter((version) => !version.isDeleted && !own.includes(version)), usual),
    folded("Deleted", versions.all.filter((version) => version.isDeleted), undoing),
  );
}

function verdict({ summary, decks: [, ...others], rivals }, isStale) {
  const rows = others.map((row, at) => ({
    label: rivals[at].name,
    value: row.difference,
    interval: row.interval,
    note: Object.keys(row.changes).length ? row.verdict : "same cards",
  }));
  return el(
    `div.comparison.${isStale ? "stale" : ""}`,
    el("p.verdict", summary),
    ranges(["Version", "Points"], rows, 0, points),
    el("p.faint", "Each version's expected win rate less this deck's."),
  );
}
