// The views, and moving between them. A view is a module with a `title` and `start(screen)`.

import { notices } from "./dom.js";
import { usePictures } from "./pictures.js";
import { Screen } from "./screen.js";
import { about } from "./sets.js";
import * as evaluate from "./view-evaluate.js";
import * as games from "./view-games.js";
import * as guide from "./view-guide.js";
import * as past from "./view-history.js";
import * as live from "./view-live.js";
import * as mulligan from "./view-mulligan.js";
import * as pick from "./view-pick.js";
import * as practice from "./view-practice.js";
import * as replay from "./view-replay.js";
import * as review from "./view-review.js";
import * as setup from "./view-setup.js";

const VIEWS = { live, pick, evaluate, practice, mulligan, guide, history: past, games, review, replay, setup };

const screens = Object.entries(VIEWS).map(([name, view]) => {
  const screen = new Screen(name, view.title);
  view.start(screen);
  return screen;
});

/** `#guide/SOS` shows the guide and tells it `["SOS"]`. */
function route() {
  const [name, ...path] = location.hash.slice(1).split("/").map(decodeURIComponent);
  const chosen = screens.find((screen) => screen.name === name) ?? screens[0];
  for (const screen of screens) screen.choose(screen === chosen);
  chosen.onVisit(path);
}

// The token has become a cookie, and should not stay in the address bar.
history.replaceState(null, "", `/${location.hash}`);
addEventListener("hashchange", route);
route();
about.then(
  ({ pictures }) => usePictures(pictures, (isInReach) => {
    document.querySelector("#pictures-switch span").textContent = `Card pictures${isInReach ? "" : " (Scryfall is out of reach)"}`;
  }),
  (error) => document.querySelector("main").prepend(...notices([error.message])),
);
