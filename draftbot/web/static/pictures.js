// Card pictures, asked of Scryfall no faster than it allows. Until one comes, the text card shows.

const PAUSE_MS = { arena: 110, named: 550 };
const MOST_FAILURES = 3;

const loaded = new Map();
const asked = new Set();
let queue = [];
let base = null;
let failures = 0;
let isBusy = false;
let giveUp = () => {};

export function usePictures(address, onUnavailable) {
  const toggle = document.getElementById("pictures");
  document.getElementById("pictures-switch").hidden = !address;
  toggle.checked = localStorage.getItem("pictures") !== "off";
  const apply = () => {
    base = toggle.checked ? address : null;
    failures = 0;
    asked.clear();
    for (const face of document.querySelectorAll(".face[data-name]")) {
      face.querySelector("img")?.remove();
      illustrate(face);
    }
  };
  toggle.onchange = () => {
    localStorage.setItem("pictures", toggle.checked ? "on" : "off");
    apply();
  };
  giveUp = onUnavailable;
  apply();
}

export function illustrate(face) {
  const { name, arenaId } = face.dataset;
  if (!base) return;
  if (loaded.has(name)) face.append(Object.assign(new Image(), { src: loaded.get(name), alt: "" }));
  else if (!asked.has(name) && failures < MOST_FAILURES) {
    asked.add(name);
    queue.push({ name, arenaId });
    if (!isBusy) setTimeout(work);
    isBusy = true;
  }
}

const facesOf = (name) => [...document.querySelectorAll(".face")].filter((face) => face.dataset.name === name);

function work() {
  const wanted = base && failures < MOST_FAILURES && queue.shift();
  if (!wanted) {
    queue = [];
    isBusy = false;
  } else if (facesOf(wanted.name).length) {
    load(wanted);
    setTimeout(work, wanted.arenaId ? PAUSE_MS.arena : PAUSE_MS.named);
  } else {
    asked.delete(wanted.name);
    work();
  }
}

function load({ name, arenaId }) {
  const path = arenaId ? `arena/${arenaId}?` : `named?exact=${encodeURIComponent(name)}&`;
  const image = new Image();
  image.onload = () => {
    failures = 0;
    loaded.set(name, image.src);
    facesOf(name).filter((face) => !face.querySelector("img")).forEach(illustrate);
  };
  image.onerror = () => {
    // Scryfall learns a new set's Arena ids late.
    if (arenaId) {
      queue.push({ name });
      if (!isBusy) setTimeout(work, PAUSE_MS.named);
      isBusy = true;
    } else if (++failures === MOST_FAILURES) giveUp();
  };
  image.src = `${base}/cards/${path}format=image&version=normal`;
}
