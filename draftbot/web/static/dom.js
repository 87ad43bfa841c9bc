// Everything on the page is built here from text nodes, so a card's name is never read as markup.

/** `el("p.faint", {title: "...", "--share": 0.5}, child, ...)`. Empty children are left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...rest.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const panel = (title, ...content) => el("section.panel", el("h2", title), content);
export const percent = (rate, decimals = 1) => (rate == null ? "–" : `${(100 * rate).toFixed(decimals)}%`);
export const points = (gap) => `${gap < 0 ? "−" : "+"}${Math.abs(100 * gap).toFixed(1)}`;
export const count = (number) => number.toLocaleString("en");
export const total = (cards) => Object.values(cards).reduce((sum, copies) => sum + copies, 0);

export function announce(text) {
  const announcer = document.getElementById("announcer");
  if (announcer.textContent !== text) announcer.textContent = text;
}

/** Throws an Error with the server's own reason. */
export async function ask(path, body) {
  const headers = { "content-type": "application/json" };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  const answer = await fetch(path, options).catch(() => {
    throw new Error("draftbot is not answering. Is `draftbot serve` still running?");
  });
  const content = await answer.json().catch(() => ({}));
  if (!answer.ok) throw new Error(content.error ?? `The server answered ${answer.status}.`);
  return Object.assign(content, { version: content.version ?? answer.headers.get("x-version") });
}
