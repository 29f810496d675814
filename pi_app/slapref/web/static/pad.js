// A phone as one player's pad, or a tablet with a zone for each. There is nothing else to press.

import { render } from "/static/vendor/preact.module.js";
import { COLOURS, placed } from "./art.js";
import { stayAwake } from "./awake.js";
import { element } from "./client.js";
import { shortNames } from "./names.js";
import { padLink } from "./pad_link.js";
import { count, html } from "./ui.js";

/** @type {{view: Table.PadView | null, online: boolean, refused: boolean, lit: Set<number>}} */
const state = { view: null, online: false, refused: false, lit: new Set() };
const zones = () => state.view?.zones ?? [];

// The seats go clockwise from the bottom. `reach` is 1 at the middle of the screen's edges.
function point(turns, reach) {
  const angle = 2 * Math.PI * (turns + 1 / 4);
  const along = (side, share) => (side / 2) * (1 + reach * share);
  return [along(innerWidth, Math.cos(angle)), along(innerHeight, Math.sin(angle))];
}

/** @param {Table.Zone} zone @param {number} seat @param {Table.Zone[]} all */
function wedge({ pad, cards, on_turn, called }, seat, all) {
  const { length } = all;
  const rim = [-2, -1, 0, 1, 2].map((quarter) => point((seat + quarter / 4) / length, 4));
  const points = (length > 1 ? [point(0, 0), ...rim] : rim).join(" ");
  const [x, y] = point(seat / length, length > 1 ? 0.62 : 0);
  const size = Math.min(innerWidth, innerHeight) / (length > 1 ? 12 + length : 8);
  const label = shortNames(all.map(({ name }) => name))[seat] || "Slap to take a seat";
  const below = on_turn ? "Your turn" : cards !== null && count(cards, "card");
  return html`
    <g class="zone ${state.lit.has(pad) || called ? "lit" : ""}" data-pad=${pad} key=${pad}>
      <polygon points=${points} fill=${COLOURS[pad]} />
      <g transform="translate(${x} ${y}) rotate(${(360 * seat) / length})" font-size=${size}>
        ${placed(pad, 0, -1.2 * size, 2 * size)}
        <text y=${0.9 * size} font-size=${size * Math.min(1, (length > 4 ? 7 : 10) / label.length)}>${label}</text>
        <text y=${1.8 * size} font-size=${0.6 * size}>${below}</text>
      </g>
    </g>`;
}

// A touch on the line between two zones, or in the middle, is nobody's.
function borders(seats) {
  const [x, y] = point(0, 0);
  const line = (_, seat) => `M${x} ${y}L${point((seat + 0.5) / seats, 4)}`;
  return html`
    <path class="border" d=${Array.from({ length: seats }, line).join("")} />
    <circle class="border" cx=${x} cy=${y} r=${Math.min(x, y) / 7} />`;
}

function notice() {
  if (state.refused) return "This link is out of date. Scan the pad's code again.";
  if (!state.online) return "Looking for the referee…";
  return !zones().length && "Add the players on the referee's page.";
}

function draw() {
  const { view } = state;
  const news = view && (view.headline || `Slaps within ${view.tie_ms} ms tie`);
  const screen = html`
    <main>
      <h1 class="unseen">Slap your pad</h1>
      <svg viewBox="0 0 ${innerWidth} ${innerHeight}">
        ${state.online && [zones().map(wedge), zones().length > 1 && borders(zones().length)]}
      </svg>
      <p class=${notice() ? "notice" : "news"} role="status">${notice() || news}</p>
    </main>`;
  render(screen, element("app"));
}

const slap = padLink(
  location.hash.slice(1),
  () => (document.hidden ? [] : zones().map(({ pad }) => pad)),
  (news) => {
    Object.assign(state, news);
    draw();
  },
);

function touched(event, targets) {
  event.preventDefault();
  const touchedZones = new Set(targets.map((target) => target.closest("[data-pad]")));
  const pads = [...touchedZones].filter(Boolean).map((zone) => Number(zone.dataset.pad));
  slap(event.timeStamp, pads);
  for (const pad of pads) {
    state.lit.add(pad);
    setTimeout(() => state.lit.delete(pad) && draw(), 150);
  }
  draw();
}

const eager = { passive: false };
const targetsOf = ({ changedTouches }) => [...changedTouches].map(({ target }) => target);
addEventListener("touchstart", (event) => touched(event, targetsOf(event)), eager);
addEventListener("mousedown", (event) => touched(event, [event.target]));
for (const name of ["touchmove", "gesturestart", "contextmenu", "selectstart"])
  addEventListener(name, (event) => event.preventDefault(), eager);
addEventListener("resize", draw);
addEventListener("hashchange", () => location.reload());
stayAwake();
draw();
