// Redrawing in place. A replaced element would lose the focus, its selection and whether it is open.
//
// An old element is kept for the new one with the same `data-key`, or else the same tag and first
// class. A handler must therefore find elements through its event, and not hold on to them.

const kindOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;

export function patch(parent, children) {
  const spare = new Map();
  for (const node of parent.childNodes) spare.set(kindOf(node), [...(spare.get(kindOf(node)) ?? []), node]);
  const wanted = children.map((fresh) => {
    const old = spare.get(kindOf(fresh))?.shift();
    if (old && old !== fresh) update(old, fresh);
    return old ?? fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  // Moving an element takes the focus from it, so the others move around the one that has it.
  const anchor = wanted.find((node) => node.parentNode === parent && node.contains(document.activeElement));
  let place = parent.firstChild;
  for (const node of wanted) {
    if (node === place || node === anchor) place = node.nextSibling;
    else parent.insertBefore(node, place);
  }
}

function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  // A custom element draws itself.
  if (old.localName.includes("-")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    // The page's security policy lets a script change a style, but not set the attribute.
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name of new Set([...(old.handlers ?? []), ...(fresh.handlers ?? [])])) old[name] = fresh[name];
  old.handlers = fresh.handlers;
  patch(old, [...fresh.childNodes]);
}
