// Everything on the page is built here from text nodes, so a card's name is never read as markup.

/** `el("p.faint", {title: "...", "--share": 0.5}, child, ...)`. Empty children are left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.handlers = Object.keys(properties).filter((name) => name.startsWith("on"));
  node.append(...rest.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const panel = (title, ...content) => el("section.panel", { "data-key": title }, el("h2", title), content);
export const empty = (title, ...text) => el("div.empty.panel", el("h1", title), text.map((line) => el("p", line)));
/** The `notices` of any answer. */
export const notices = (texts = []) => texts.map((text) => el("p.notice", text));
export const percent = (rate, decimals = 1) => (rate == null ? "–" : `${(100 * rate).toFixed(decimals)}%`);
export const points = (gap) => `${gap <= -0.0005 ? "-" : "+"}${Math.abs(100 * gap).toFixed(1)}`;
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const total = (cards) => Object.values(cards).reduce((sum, copies) => sum + copies, 0);
/** The browser counts the clicks of a double click, however slow the player's setting is. */
export const firstClick = (act) => (event) => {
  if (event.detail < 2) act(event);
};
export const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));

export function announce(text) {
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== text) announcer.textContent = text;
}
