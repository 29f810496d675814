// Every picture on the page, but for the cards that were taught.

import { redraw } from "./client.js";
import { html } from "./ui.js";

// Each pad has a shape as well as a colour.
const SHAPES = [
  "M50 8a42 42 0 1 0 .1 0z",
  "M50 8 95 88H5z",
  "M12 12h76v76H12z",
  "m50 4 13 31 33 3-25 22 8 34-29-18-29 18 8-34L4 38l33-3z",
  "M50 92C-16 46 18-10 50 26 82-10 116 46 50 92z",
  "M50 3 95 50 50 97 5 50z",
  "M35 6h30v29h29v30H65v29H35V65H6V35h29z",
  "M27 10h46l23 40-23 40H27L4 50z",
];
export const COLOURS = "#d9480f #1667c2 #1f8a4c #d99a00 #c2307f #6f45c9 #0b8793 #6b5b4d".split(" ");
const BREAD = "M18 44C-2 30 14 8 34 10q16 2 16 2t16-2c20-2 36 20 16 34v42q0 6-6 6H24q-6 0-6-6z";
const OBLONG = "M27 6h46q9 0 9 9v70q0 9-9 9H27q-9 0-9-9V15q0-9 9-9z";
const HAND =
  "M30 96V78L12 52c-5-9 5-15 11-7l7 9V18c0-8 11-8 11 0v26-34c0-8 12-8 12 0v34-29c0-8 11-8 11 0v31-20c0-8 11-8 11 0v40q0 10-6 16v14z";
const CROWN = "M12 82 6 28l25 22 19-34 19 34 25-22-6 54z";
const SIGNS = {
  good: "m22 52 19 20 38-44",
  bad: "m27 27 46 46m0-46L27 73",
  ask: "M34 36c2-22 38-18 32 3-3 10-16 10-16 22m0 17v1",
  level: "M26 38h48M26 62h48",
  pause: "M38 28v44m24-44v44",
  note: "M50 26v30m0 18v1",
};
const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };

const picture = (name, width, height, parts) =>
  html`<svg class=${name} viewBox="0 0 ${width} ${height}" aria-hidden="true">${parts}</svg>`;
const icon = (name, parts) => picture(name, 100, 100, parts);
const scene = (height, ...parts) => picture("scene", 320, height, parts);
const path = (name, d) => html`<path class=${name} d=${d} />`;
const at = (x, y, size, turn, parts) => html`
  <g transform="translate(${x} ${y}) rotate(${turn}) scale(${size / 100}) translate(-50 -50)">
    ${parts}
  </g>`;

const shape = (pad) => html`<path class="shape" fill=${COLOURS[pad]} d=${SHAPES[pad]} />`;
const disc = (name) => html`<circle cx="50" cy="50" r="48" /><path d=${SIGNS[name]} />`;
const outline = (deck) => (deck.startsWith("standard") ? OBLONG : BREAD);

export const placed = (pad, x, y, size) => at(x, y, size, 0, shape(pad));
export const badge = (pad) => icon("badge", shape(pad));
export const sign = (name) => icon(`sign ${name}`, disc(name));
export const hand = () => icon("icon", path("skin", HAND));
export const crown = () => icon("icon", path("gold", CROWN));
export const slice = (deck) => icon("slice", path("bread", outline(deck)));

const bread = () => path("bread", BREAD);
const egg = () => html`
  ${bread()}
  <ellipse class="white" cx="50" cy="52" rx="24" ry="21" />
  <circle class="gold" cx="48" cy="52" r="10" />`;
const pad = (x, y, number) => html`
  <ellipse class="pad" cx=${x} cy=${y + 7} rx="40" ry="17" />
  <ellipse class="white" cx=${x} cy=${y} rx="40" ry="17" />
  ${placed(number, x, y, 22)}`;
const palm = (x, y) => at(x, y, 78, 180, path("skin", HAND));
const mark = (name, x, y) => at(x, y, 36, 0, html`<g class="sign ${name}">${disc(name)}</g>`);

export const aiming = () =>
  scene(
    150,
    path("beam", "M160 40 100 132h120z"),
    path("pole", "M20 138h280M262 138V22h-84"),
    html`<rect class="dark" x="136" y="8" width="48" height="28" rx="7" />`,
    html`<rect class="dark" x="151" y="34" width="18" height="9" rx="2" />`,
    at(154, 108, 46, -14, bread()),
    at(164, 106, 46, 10, egg()),
  );

const book = (y, fill) =>
  html`<rect x="196" y=${y} width="92" height="22" rx="3" fill=${COLOURS[fill]} />`;

export const propped = () =>
  scene(
    170,
    path("beam", "M140 46 76 150h116z"),
    path("pole", "M20 160h280"),
    [133, 109, 85, 61].map(book),
    html`<rect class="dark" x="124" y="48" width="128" height="11" rx="5" />`,
    html`<circle class="gold" cx="140" cy="60" r="4" />`,
    book(24, 4),
    at(130, 130, 46, -14, bread()),
    at(140, 128, 46, 10, egg()),
  );

export const seating = () =>
  scene(130, pad(60, 96, 0), pad(160, 96, 1), pad(260, 96, 2), palm(160, 40));

export const padsOnly = () =>
  scene(
    150,
    pad(80, 112, 0),
    palm(80, 62),
    mark("good", 128, 30),
    at(232, 112, 62, -12, bread()),
    at(240, 110, 62, 8, egg()),
    palm(240, 62),
    mark("bad", 288, 30),
  );

export const flipping = () =>
  scene(
    130,
    [0, 1, 2].map((n) => at(64 + 3 * n, 82 - 5 * n, 76, 0, path("back", BREAD))),
    path("pole", "M118 48q42-40 84 0m2-20-2 20-20-1"),
    at(246, 82, 76, -14, bread()),
    at(254, 78, 76, 10, egg()),
  );

export function stack(cards, deck) {
  const layer = (_, n) => at(40 + 4 * n, 62 - 5 * n, 70, 0, path("back", outline(deck)));
  return icon("stack", Array.from({ length: Math.min(6, Math.ceil(cards / 6)) }, layer));
}

// Five piles, each as deep as its number says, with the top card face up.
export function layout(depths) {
  const face = (depth) => html`${path("white", OBLONG)}<text x="50" y="67">${depth}</text>`;
  const piles = depths.map((depth, place) =>
    Array.from({ length: depth }, (_, n) =>
      at(30 + 60 * place, 38 + 9 * n, 76, 0, n === depth - 1 ? face(depth) : path("back", OBLONG)),
    ),
  );
  return picture("layout", 300, 112, piles);
}

export const heap = (cards, deck) =>
  icon("icon heap", [
    [0, 1, 2].map((n) => at(42 + 7 * n, 58 - 7 * n, 86, 0, path("back", outline(deck)))),
    html`<text x="56" y="60">${cards}</text>`,
  ]);

const line = (d) => path("stroke", d);
const faceDown = (deck, x, y, size, turn) => at(x, y, size, turn, path("back", outline(deck)));
const faceUp = (deck, x, y, size, turn) => at(x, y, size, turn, path("bread", outline(deck)));
const ICONS = {
  arrow: () => line("M20 50h56M56 28l22 22-22 22"),
  flip: (deck) => [
    faceDown(deck, 24, 72, 52, 0),
    faceUp(deck, 76, 72, 52, 10),
    line("M20 36q26-42 56 0m2-20-2 20-20-2"),
  ],
  slap: () => [
    html`<ellipse class="pad" cx="50" cy="80" rx="46" ry="18" />`,
    at(50, 44, 84, 180, path("skin", HAND)),
    line("M6 56l9 7M94 56l-9 7"),
  ],
  hand: () => path("skin", HAND),
  pile: (deck) => [faceUp(deck, 44, 52, 80, -14), faceUp(deck, 56, 50, 80, 10)],
  under: (deck) => [
    faceDown(deck, 32, 66, 62, -24),
    faceUp(deck, 62, 44, 70, -6),
    faceUp(deck, 68, 36, 70, 8),
  ],
  empty: (deck) => [path("gone", outline(deck)), html`<text x="50" y="68">0</text>`],
  clock: () => [html`<circle class="white" cx="50" cy="50" r="42" />`, line("M50 24v28l18 12")],
  sound: () => [
    path("dark", "M10 38h18l24-20v64L28 62H10z"),
    line("M66 36q10 14 0 28m14-40q20 26 0 52"),
  ],
  crown: () => path("gold", CROWN),
  "lay-out": (deck) => [0, 1, 2].map((n) => faceUp(deck, 17 + 33 * n, 36 + 14 * n, 46, 0)),
  undo: () => line("M38 18 16 40l22 22M18 40h42c32 0 32 44 0 44H42"),
  mend: () => line("M16 84l6-24 44-44 18 18-44 44zM56 26l18 18"),
  book: () => line("M50 26Q32 14 10 20v58q22-6 40 6 18-12 40-6V20q-22-6-40 6v58"),
  menu: () => line("M12 50 50 14l38 36M24 42v44h52V42"),
  flag: () => line("M24 90V14h56L66 34l14 20H24"),
  stop: () => line("M36 20v60m28-60v60"),
};

// An icon or a sign, by its name. Its cards have the shape of the deck's.
export const named = (name, deck = "") =>
  name in SIGNS ? sign(name) : icon(`icon ${name}-icon`, ICONS[name](deck));

const lost = new Set(); // the pictures of a deck that has been deleted

const blank = (deck, label, text) =>
  html`<div class="card unread" role="img" aria-label=${label}>${slice(deck)}${text}</div>`;

// With the number of a stored match, a taught card is drawn as its deck then was.
export function card(deck, kind, match) {
  if (!kind || kind === "?") return blank(deck, "an unread card", html`<b>?</b>`);
  if (!deck.startsWith("standard")) {
    const source = `/card?${new URLSearchParams({ deck, kind, ...(match && { match }) })}`;
    if (lost.has(source)) return blank(deck, kind, html`<small>${kind}</small>`);
    const lose = () => {
      lost.add(source);
      setTimeout(() => lost.delete(source), 10000); // it may only have been the network
      redraw();
    };
    return html`<img class="card" src=${source} alt=${kind} onerror=${lose} />`;
  }
  const suit = SUITS[kind.slice(-1)];
  return html`
    <div class="card standard ${/[HD]$/.test(kind) ? "red" : ""}" role="img" aria-label=${kind}>
      ${suit ? html`<b>${kind.slice(0, -1)}</b><b>${suit}</b>` : html`<small>${kind}</small>`}
    </div>`;
}
