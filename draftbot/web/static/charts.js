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
    el("span.axis-title", "Spells by mana value"),
  );
}

/** Round values to mark between these two, at most four of them. */
function ticks(least, most) {
  const step = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5].find((size) => (most - least) / size < 3.5);
  const first = Math.ceil(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** Rows of `{label, value, interval, note}` on one axis, with a dashed line at `mark`. */
export function ranges([first, value], rows, mark, format = percent) {
  const ends = [mark, ...rows.flatMap((row) => row.interval)];
  const [least, most] = [Math.min(...ends) - 0.005, Math.max(...ends) + 0.005];
  const at = (point) => `${(100 * (point - least)) / (most - least)}%`;
  const tick = (point) => el("span", { "--at": at(point) }, format(point).replace(".0", "").replace(/^[+-]0$/, "0"));
  return el(
    "table.ranges",
    el("thead", el("tr", el("th", first), el("th.plot", "95% interval"), el("th.number", value))),
    el("tbody", rows.map((row) => {
      const [low, high] = row.interval;
      const span = `${format(low)} to ${format(high)}`;
      const places = { "--low": at(low), "--high": at(high), "--at": at(row.value), "--mark": at(mark) };
      return el(
        "tr",
        el("th", { scope: "row" }, row.label),
        el("td", el("div.range", { ...places, role: "img", "aria-label": span, title: span }, el("i"))),
        el("td.number", format(row.value), row.note && el("span.note", row.note)),
      );
    })),
    el("tfoot", { "aria-hidden": true }, el("tr", el("td"), el("td", el("div.axis", ticks(least, most).map(tick))), el("td"))),
  );
}
