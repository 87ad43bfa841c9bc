// Card pictures. Until one comes, the text card shows. Those whose address is known load at once;
// the others are asked of Scryfall's API, no faster than it allows.

const PAUSE_MS = { arena: 110, named: 550 };
const MOST_FAILURES = 3;
const PICTURE_HOSTS = { "https://api.scryfall.com": "https://cards.scryfall.io" };

const loaded = new Map();
const asked = new Set();
/** Whether each known address that was tried has failed. */
const tried = new Map();
let queue = [];
let base = null;
let failures = 0;
let isBusy = false;
let tellReach = () => {};

export function usePictures(address, onReach) {
  const toggle = document.getElementById("pictures");
  document.getElementById("pictures-switch").hidden = !address;
  toggle.checked = localStorage.getItem("pictures") !== "off";
  const apply = () => {
    base = toggle.checked ? address : null;
    failures = 0;
    asked.clear();
    tried.clear();
    for (const face of document.querySelectorAll(".face[data-name]")) {
      face.querySelector("img")?.remove();
      illustrate(face);
    }
  };
  toggle.onchange = () => {
    localStorage.setItem("pictures", toggle.checked ? "on" : "off");
    apply();
  };
  tellReach = onReach;
  apply();
}

export function illustrate(face) {
  const { name, arenaId, picture } = face.dataset;
  if (!base) return;
  if (loaded.has(name)) face.append(Object.assign(new Image(), { src: loaded.get(name), alt: "" }));
  // A card file may name any host, and the page asks only Scryfall.
  else if (picture?.startsWith(`${PICTURE_HOSTS[base] ?? base}/`) && !tried.get(picture)) {
    if (tried.has(picture)) return;
    tried.set(picture, false);
    load(name, picture, () => {
      tried.set(picture, true);
      illustrateAll(name);
    });
  } else if (!asked.has(name) && failures < MOST_FAILURES) {
    asked.add(name);
    queue.push({ name, arenaId });
    if (!isBusy) setTimeout(work);
    isBusy = true;
  }
}

const facesOf = (name) => [...document.querySelectorAll(".face")].filter((face) => face.dataset.name === name);
const illustrateAll = (name) => facesOf(name).filter((face) => !face.querySelector("img")).forEach(illustrate);

function work() {
  const wanted = base && failures < MOST_FAILURES && queue.shift();
  if (!wanted) {
    queue = [];
    isBusy = false;
  } else if (facesOf(wanted.name).length && !loaded.has(wanted.name)) {
    lookUp(wanted);
    setTimeout(work, wanted.arenaId ? PAUSE_MS.arena : PAUSE_MS.named);
  } else {
    asked.delete(wanted.name);
    work();
  }
}

function load(name, address, onerror) {
  const onload = () => {
    failures = 0;
    tellReach(true);
    loaded.set(name, address);
    illustrateAll(name);
  };
  Object.assign(new Image(), { onload, onerror, src: address });
}

function lookUp({ name, arenaId }) {
  const path = arenaId ? `arena/${arenaId}?` : `named?exact=${encodeURIComponent(name)}&`;
  load(name, `${base}/cards/${path}format=image&version=normal`, () => {
    // Scryfall learns a new set's Arena ids late.
    if (arenaId) {
      queue.push({ name });
      if (!isBusy) setTimeout(work, PAUSE_MS.named);
      isBusy = true;
    } else if (++failures === MOST_FAILURES) tellReach(false);
  });
}
