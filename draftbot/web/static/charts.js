// Charts made of plain elements. Each also states its figures, so it reads without being seen.

import { el, percent } from "./dom.js";

export const bar = (share, tint = "") => el(`span.bar.${tint}`, { "--share": share }, el("i"));

export function curve(counts) {
  const most = Math.max(4, ...Object.values(counts));
  const costs = Object.keys(counts);
  const label = (cost) => (cost === costs.at(-1) ? `${cost}+` : cost);
  const spoken = costs.map((cost) => `${counts[cost]} at ${label(cost)}`).join(", ");
  return el(
    "div.curve",
    { role: "img", "aria-label": `Spells by mana value: ${spoken}` },
    costs.map((cost) => el("div", el("b", counts[cost]), el("i", { "--share": counts[cost] / most }), el("span", label(cost)))),
  );
}

/** Rows of `{label, value, interval, tint, note}` on one scale, with a dashed line at `mark`. */
export function ranges(titles, rows, mark, format = percent) {
  const ends = [mark, ...rows.flatMap((row) => row.interval)];
  const [least, most] = [Math.min(...ends) - 0.005, Math.max(...ends) + 0.005];
  const at = (value) => `${(100 * (value - least)) / (most - least)}%`;
  const [first, value, note] = titles;
  return el(
    "table",
    el("thead", el("tr", el("th", first), el("th.plot", "95% interval"), el("th.number", value), el("th.number.wide-only", note))),
    el("tbody", rows.map((row) => {
      const [low, high] = row.interval;
      const span = `${format(low)} to ${format(high)}`;
      const places = { "--low": at(low), "--high": at(high), "--at": at(row.value), "--mark": at(mark) };
      return el(
        "tr",
        el("th", { scope: "row" }, row.label),
        el("td", el(`div.range.${row.tint ?? ""}`, { ...places, role: "img", "aria-label": span, title: span }, el("i"))),
        el("td.number", format(row.value)),
        el("td.number.faint.wide-only", row.note),
      );
    })),
  );
}
