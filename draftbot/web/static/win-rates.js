// Taking the card table that a player has exported from 17Lands, by paste or from a file.

import { counted, el, notices } from "./dom.js";
import { ask } from "./server.js";
import { refreshSets } from "./sets.js";

const LARGEST_FILE = 200_000;

/** As a spreadsheet may have saved it again. */
async function textOf(file) {
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is too large to be a table of one set's cards.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export function winRatesForm() {
  const table = el("textarea", { id: "win-rates", rows: 3, required: "", spellcheck: false, placeholder: "Name, Color, Rarity, # Seen, ALSA, ..." });
  const code = el("input", { id: "win-rates-set", maxlength: 40, autocomplete: "off", placeholder: "Told from the cards" });
  const file = el("input", { type: "file", accept: ".csv,.tsv,.txt" });
  const outcome = el("div.stack", { role: "status" });

  async function store(read) {
    outcome.replaceChildren();
    try {
      const request = { table: await read(), set: code.value.trim() || null };
      const stored = await ask("/api/statistics", request);
      const news = `Stored for ${counted(stored.cards, "card")} of ${stored.set}: ${stored.statistics.join(", ")}.`;
      outcome.append(el("p.good", news), ...notices(stored.notices));
      table.value = "";
      refreshSets();
    } catch (error) {
      outcome.append(el("p.bad", error.message));
    }
    file.value = "";
  }

  file.onchange = () => file.files.length && store(() => textOf(file.files[0]));
  return el(
    "form.panel",
    { onsubmit: (event) => (event.preventDefault(), store(() => table.value)) },
    el("h2", "Win rates in a set's first weeks"),
    el("p.faint", "On 17Lands' Card Data page, export the table with all its columns and no filter by deck colour. It stays on this computer."),
    el("label", "Paste the table", table),
    el("div.row", el("button", "Use these win rates"), el("label", "or choose its file ", file), el("label", { for: code.id }, "Set"), code),
    outcome,
  );
}
