// Opening hands: practice on dealt ones, and the verdict on one that is typed.

import { cardList, face } from "./cards.js";
import { counted, el, empty, firstClick, notices, percent } from "./dom.js";
import { menuForCards } from "./sets.js";

export const title = "Mulligan";

const [HAND_SIZE, MOST_MULLIGANS, TOO_CLOSE] = [7, 6, "too close to call"];
const FIELDS = "select, textarea, input";

export function start(screen) {
  /** `stage` is ask, bottom, working or answer. `bottom` holds places in the hand. */
  let [dealt, seed, stage, choice, bottom, advice] = [null, 0, "ask", null, [], null];
  const score = { right: 0, answered: 0 };
  const box = (label, name, placeholder) => el("label", label, el("textarea", { name, placeholder, rows: 3, spellcheck: false }));
  const menu = (label, name, options) =>
    el("label", label, el("select", { name }, Object.entries(options).map(([value, text]) => el("option", { value }, text))));
  const deal = el("button.primary", { type: "button", onclick: firstClick(() => newGame()) }, "Deal a hand");
  const form = el(
    "form.panel",
    el("div.row", deal, el("span.faint", "From your latest draft's deck, unless you give another.")),
    el(
      "details.own-hand",
      el("summary", "Another deck, or a hand of your own"),
      el(
        "div.pair",
        box("The deck", "deck", "A list from Arena or MTGO. Empty for your latest draft's."),
        box("Your seven cards", "hand", "A card a line, or separated by ';'. Part of a name will do: 2 Forest; stock; ..."),
      ),
      el(
        "div.row",
        menuForCards(screen),
        menu("Event ", "smooth", { "": "As drafted", true: "Best of one", false: "Best of three" }),
        menu("You are ", "on_draw", { false: "on the play", true: "on the draw" }),
        menu("Mulligans so far ", "mulligans", [...Array(MOST_MULLIGANS + 1).keys()]),
        el("button", "Judge this hand"),
      ),
    ),
  );
  const given = () => ({ deck: form.elements.deck.value.trim() || null, set: form.elements.set.value || null });
  const smoothing = (otherwise) => JSON.parse(form.elements.smooth.value || otherwise);
  const sameDeck = () => ({ deck: dealt.deck, sideboard: dealt.sideboard, set: dealt.set });
  const newGame = () => dealHand({ ...given(), seed: Math.floor(Math.random() * 1e6) });

  function dealHand(request) {
    return screen.run(async ({ ask }) => {
      const found = await ask("/api/mulligan/deal", request);
      [dealt, seed, stage, choice, bottom, advice] = [found, request.seed, "ask", null, [], null];
      draw(`${dealt.hand.join("; ")}. ${dealt.question}`);
      screen.reveal(".hand");
    });
  }

  function choose(chosen) {
    if (stage !== "ask") return;
    choice = chosen;
    if (choice === "keep" && dealt.mulligans) {
      stage = "bottom";
      draw(prompt());
    } else judge();
  }

  function toggle(at) {
    if (stage !== "bottom" || at >= HAND_SIZE) return;
    bottom = bottom.includes(at) ? bottom.filter((other) => other !== at) : [...bottom, at].slice(-dealt.mulligans);
    draw();
  }

  async function judge() {
    const { hand, on_draw, mulligans } = (stage = "working", dealt);
    const request = { ...sameDeck(), hand, on_draw, mulligans, bottom: bottom.map((at) => hand[at]), smooth_hands: smoothing(dealt.smooth_hands) };
    draw();
    await screen.run(async ({ ask }) => {
      [advice, stage] = [await ask("/api/mulligan", request), "answer"];
      score.answered += 1;
      score.right += [choice, TOO_CLOSE].includes(advice.verdict);
      draw(`${prompt()} ${advice.summary}`);
    }, { keepResult: true });
    if (stage === "working" && dealt?.hand === hand && screen.alert.textContent) {
      [stage, bottom] = ["ask", []];
      draw();
    }
  }

  const goesOn = () => choice === "mulligan" && dealt.mulligans < MOST_MULLIGANS;
  const next = () => (goesOn() ? dealHand({ ...sameDeck(), seed, mulligans: dealt.mulligans + 1 }) : newGame());

  function prompt() {
    if (stage === "bottom") return `Choose ${counted(dealt.mulligans, "card")} for the bottom.`;
    if (stage !== "answer") return dealt.question;
    const lead = advice.verdict === TOO_CLOSE ? "Fine. " : advice.verdict === choice ? "Right. " : "No. ";
    return `${choice ? lead : ""}${advice.headline}`;
  }

  function buttons() {
    const button = (name, key, act, style = "", isOff = false) => el(
      `button.${style}`,
      { type: "button", "data-key": key, "aria-keyshortcuts": key, "aria-disabled": isOff, onclick: firstClick(() => isOff || act()) },
      `${name} `, el("kbd", key),
    );
    return {
      ask: () => [button("Keep", "K", () => choose("keep")), button("Mulligan", "M", () => choose("mulligan"))],
      bottom: () => [button("Keep the rest", "K", judge, "primary", bottom.length < dealt.mulligans)],
      working: () => [el("span.working.faint", "Playing it out. The very first time takes under a minute.")],
      answer: () => [button(goesOn() ? "Draw seven again" : "Next hand", "N", next, "primary")],
    }[stage]();
  }

  function tiles() {
    const advised = stage === "answer" && advice.verdict !== "mulligan" ? [...advice.bottom] : [];
    // Of several copies, the one that the player chose is the one that is marked.
    const places = [...bottom, ...dealt.hand.keys()].filter((at, place, all) => all.indexOf(at) === place);
    const marked = places.filter((at) => advised.includes(dealt.hand[at]) && advised.splice(advised.indexOf(dealt.hand[at]), 1));
    return dealt.hand.map((name, at) => {
      const [isOwn, isAdvised] = [bottom.includes(at), marked.includes(at)];
      const choosing = { type: "button", "aria-pressed": isOwn, "aria-keyshortcuts": at + 1, onclick: () => toggle(at) };
      return el("li", { "data-key": at }, el(
        `${stage === "bottom" ? "button" : "div"}.tile.${isAdvised ? "best" : ""}`,
        stage === "bottom" ? choosing : {},
        face(name, dealt.faces[name]),
        dealt.mulligans > 0 && el("span.place", isAdvised ? "Bottom" : isOwn ? "Yours" : stage === "bottom" && el("kbd", at + 1)),
      ));
    });
  }

  function verdict() {
    const bar = (name, rate) => [el("span", name), el("span.bar", el("i", { "--share": rate })), el("b", percent(rate, 0))];
    return el(
      "section.panel.hand-answer",
      el("b.again", prompt()),
      el("div.rows", bar("Keep", advice.keep_win_rate), bar("Mulligan", advice.mulligan_win_rate)),
      el("p", advice.summary),
      advice.details.map((line) => el("p.faint", line)),
    );
  }

  function draw(spoken) {
    const tally = score.answered > 0 && ` · ${score.right} right of ${score.answered}`;
    screen.draw(el(
      "div.stack",
      notices(advice?.notices ?? dealt.notices),
      el("div.headline", el("div", el("h2", `${dealt.set} · ${dealt.deck_title}`, tally), el("h1", prompt()))),
      el("ol.pack.hand", { "aria-label": "The hand" }, tiles()),
      el("div.row.choices", buttons()),
      stage === "answer" && verdict(),
      el("details.panel.hand-deck", el("summary", "The deck"), cardList(dealt.deck, dealt.faces)),
    ), spoken);
    if (stage !== "answer") return;
    if (choice && !document.activeElement.matches(FIELDS)) screen.result.querySelector(".choices button").focus({ preventScroll: true });
    screen.reveal(".hand-answer");
  }

  screen.addForm(form, async ({ hand, on_draw, mulligans }, { ask, show }) => {
    dealt = null;
    show(el("p.working.faint", "Playing it out. The very first time takes under a minute."));
    const request = { ...given(), hand, on_draw: on_draw === "true", mulligans: Number(mulligans), smooth_hands: smoothing(null) };
    advice = await ask("/api/mulligan", request);
    [dealt, stage, choice, bottom] = [advice, "answer", null, []];
    draw(`${advice.headline} ${advice.summary}`);
  });
  document.addEventListener("keydown", (event) => {
    const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches(FIELDS);
    if (screen.root.hidden || isTaken || !dealt) return;
    if (/^[1-9]$/.test(event.key)) toggle(event.key - 1);
    [...screen.result.querySelectorAll(".choices button")].find((button) => button.dataset.key === event.key.toUpperCase())?.click();
  });
  screen.draw(empty("Keep or mulligan?", "Deal a hand from your deck and decide. A bot then plays it out, and the smaller hand too."));
}
