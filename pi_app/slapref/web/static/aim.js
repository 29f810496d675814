// The step of set-up in which the camera is aimed.

import { aiming, propped, sign } from "./art.js";
import { cameraCode, cannotConnect } from "./codes.js";
import { onward, step, troubles } from "./home.js";
import { choose, go, remember, state } from "./state.js";
import { button, html, panel, select, tick } from "./ui.js";

const ADVICE = {
  dark: "It is too dark. Switch on a lamp.",
  glare: "There is glare. Move the lamp to one side.",
  blur: "The card is blurred. Wipe the lens, or raise the camera.",
  small: "The card looks small. Lower the camera.",
  "no-card": "Lay one card face up where the pile will be.",
};
const VIEWS = [
  ["centre", "Only the centre piles"],
  ["table", "The whole table"],
];
const SIDES = ["bottom", "left", "top", "right"].map((side) => [side, side]);

// The next picture is asked for only when the last has come, so a slow phone never falls behind.
export function preview() {
  const next = ({ target }) =>
    setTimeout(() => {
      if (target.isConnected) target.src = `/api/preview.jpg?${Date.now()}`;
    }, 200);
  return html`
    <img class="preview" src="/api/preview.jpg" alt="What the camera sees" onload=${next} onerror=${next} />`;
}

function marker([width, height], box) {
  const spot = (event) => {
    const frame = event.currentTarget.getBoundingClientRect();
    const share = (along) => Math.min(1, Math.max(0, along));
    return {
      x: Math.round(share((event.clientX - frame.left) / frame.width) * width),
      y: Math.round(share((event.clientY - frame.top) / frame.height) * height),
    };
  };
  const between = (a, b) => [
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.abs(a.x - b.x),
    Math.abs(a.y - b.y),
  ];
  const { from, marking } = state.local;
  const drag = {
    onpointerdown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      remember({ from: spot(event) });
    },
    onpointermove: (event) => from && remember({ marking: between(from, spot(event)) }),
    onpointerup() {
      if (marking && Math.min(marking[2], marking[3]) > height / 5) choose({ box: marking });
      remember({ from: null, marking: null });
    },
  };
  const [x, y, w, tall] = marking ?? box;
  const outline = html`
    <path d="M0 0H${width}V${height}H0zM${x} ${y}v${tall}h${w}V${y}z" />
    <rect x=${x} y=${y} width=${w} height=${tall} />`;
  return html`
    <svg class="marker" viewBox="0 0 ${width} ${height}" aria-hidden="true" ...${drag}>
      ${w > 0 && outline}
    </svg>`;
}

/** @param {Table.CameraView} seen */
const advised = ({ advice }) => html`
  <ul class="advice" aria-live="polite">
    ${advice.map((key) => html`<li class="line">${sign("note")}${ADVICE[key]}</li>`)}
    ${!advice.length && html`<li class="line">${sign("good")}I can see the card well.</li>`}
  </ul>`;

// Where the piles and layouts must lie, drawn over what the camera sees.
/** @param {Table.MatView} mat @param {Table.CameraView} seen @param {Table.Preferences} _ */
function places(mat, seen, { box, players }) {
  const [left, top, width, height] = box.length === 4 ? box : [0, 0, ...seen.size];
  const size = seen.size[1] / 16;
  const area = ([x0, y0, x1, y1], label) => {
    const [x, y] = [left + x0 * width, top + y0 * height];
    return html`
      <rect x=${x} y=${y} width=${(x1 - x0) * width} height=${(y1 - y0) * height} />
      <text x=${x + size / 3} y=${y + 1.1 * size} font-size=${size}>${label}</text>`;
  };
  return html`
    <div class="frame">
      ${preview()}
      <svg class="marker places" viewBox="0 0 ${seen.size.join(" ")}" aria-hidden="true">
        ${mat.piles.map((pile, seat) => area(pile, `Pile ${seat + 1}`))}
        ${mat.layouts.map((layout, seat) => area(layout, players[seat]?.name ?? ""))}
      </svg>
    </div>
    ${advised(seen)}`;
}

/** @param {Table.SetUpView} setUp */
export function cameraPanel({ preferences, camera, mat }) {
  const { players, side, view } = preferences;
  const sits = `In its picture, ${players[0]?.name ?? "the first player"} sits at the`;
  const body = html`
    ${players.length < 3 && select("It sees", VIEWS, view, (view) => choose({ view }))}
    ${select(sits, SIDES, side, (side) => choose({ side }))}
    ${camera && mat && places(mat, camera, preferences)}`;
  return panel("The camera", body);
}

/** @param {Table.CameraView} seen @param {Table.Preferences} _ */
function framing(seen, { box, mirrored }) {
  const [width, height] = seen.size;
  const middle = () =>
    choose({ box: [Math.round(0.15 * width), 0, Math.round(0.7 * width), height] });
  return html`
    <div class="panel">
      <div class="frame">${preview()}${marker(seen.size, box)}</div>
      ${advised(seen)}
      <div class="row">
        ${button("Only the middle", middle)}
        ${button("The whole view", () => choose({ box: [] }))}
      </div>
      ${tick("Flip a mirror image", mirrored, (mirrored) => choose({ mirrored }))}
    </div>`;
}

/** @param {Table.SetUpView} setUp */
export function camera(setUp) {
  const { camera: seen, preferences } = setUp;
  const phone = preferences.camera === "phone";
  const fix = phone
    ? "Lay it on a box or a stack of books, with its camera above the pile."
    : "Fix it straight above the pile.";
  const body = html`
    ${troubles(setUp)}
    <div class="sides">
      <div class="panel">
        ${phone ? propped() : aiming()}
        <p>
          ${fix} If anyone's own cards show, drag a box around the pile,
          with a card's length to spare.
        </p>
        ${phone && cannotConnect()}
      </div>
      ${phone && (!seen || setUp.troubles.camera) ? cameraCode() : seen && framing(seen, preferences)}
    </div>
    ${onward({ others: button("Doctor", () => go("doctor"), "big") })}`;
  return step("Aim the camera", body);
}
