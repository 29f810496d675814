// The first two steps of set-up: the camera, and the pads and who sits at them.

import { aiming, badge, seating, sign } from "./art.js";
import { catalog } from "./catalog.js";
import { step, troubles } from "./home.js";
import { choose, go, KEYS, remember, state } from "./state.js";
import { button, html, panel, select, textBox, tick } from "./ui.js";

const ADVICE = {
  dark: "It is too dark. Switch on a lamp.",
  glare: "There is glare. Move the lamp to one side.",
  blur: "The card is blurred. Wipe the lens, or raise the camera.",
  small: "The card looks small. Lower the camera.",
  "no-card": "Lay one card face up where the pile will be.",
};
const CAMERAS = [["pi", "Pi camera"], ...[0, 1, 2].map((n) => [n, `Webcam ${n}`])];
const VIEWS = [
  ["centre", "Only the centre piles"],
  ["table", "The whole table"],
];
const SIDES = ["bottom", "left", "top", "right"].map((side) => [side, side]);
const DEVICES = catalog.pads.map(({ name, label }) => [name, label]);
const several = (kind, count) => Array(count).fill(kind).join();
const WIRINGS = [
  ["", "As calibrated, or buttons"],
  [several("button", 6), "Buttons"],
  ...[2, 3, 4, 5, 6].map((count) => [several("piezo", count), `${count} piezos`]),
];

// The next picture is asked for only when the last has come, so a slow phone never falls behind.
export function preview() {
  const next = ({ target }) =>
    setTimeout(() => target.isConnected && remember({ frame: Date.now() }), 200);
  const src = `/api/preview.jpg?${state.local.frame ?? 0}`;
  return html`
    <img class="preview" src=${src} alt="What the camera sees" onload=${next} onerror=${next} />`;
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
export function camera(setUp, simulated) {
  const { camera: seen, preferences } = setUp;
  const body = html`
    ${troubles(setUp)}
    <div class="sides">
      <div class="panel">
        ${aiming()}
        <p>
          Fix it straight above the pile. If anyone's own cards show, drag a box around the pile,
          with a card's length to spare.
        </p>
        ${!simulated && select("Camera", CAMERAS, preferences.camera, (camera) => choose({ camera }))}
      </div>
      ${seen && framing(seen, preferences)}
    </div>
    ${button("Next", () => go("seats"), "go big")}
    ${button("Doctor", () => go("doctor"), "quiet")}`;
  return step("Aim the camera", body);
}

/** @param {Table.Player[]} players @param {number} pad @param {Partial<Table.Player>} changes */
export function changePlayer(players, pad, changes) {
  choose({ players: players.map((one) => (one.pad === pad ? { ...one, ...changes } : one)) });
}

/** @param {Table.SetUpView} setUp @param {number} place */
function seat({ preferences: { players }, pads }, place) {
  const { pad, name, say_as } = players[place];
  const [hits, lastPad] = pads.hit;
  const leave = () => choose({ players: players.filter((one) => one.pad !== pad) });
  const where = pads.kind === "keyboard" ? `Key ${KEYS[pad]}` : `Pad ${pad + 1}`;
  const selectAll = { onfocus: (event) => event.target.select() };
  const optional = { placeholder: "optional" };
  return html`
    <li class="panel seat" key=${pad}>
      <div class="line who">
        <span class="bounce" key=${lastPad === pad ? hits : "still"}>${badge(pad)}</span>
        <small>${where}${place === 0 && ", leads"}</small>
      </div>
      ${textBox("Name", name, (name) => changePlayer(players, pad, { name }), selectAll)}
      ${textBox("Say it as", say_as, (say_as) => changePlayer(players, pad, { say_as }), optional)}
      ${button("Leave", leave, "quiet", { "aria-label": `Leave: ${name}` })}
    </li>`;
}

/** @param {Table.SetUpView} setUp */
export function seats(setUp, simulated) {
  const { players, pads, pins } = setUp.preferences;
  const keys = setUp.pads.kind === "keyboard";
  const wired = catalog.pads.some(({ name, wired }) => name === pads && wired);
  const aboutKeys = html`
    <p>
      The keys are ${[...KEYS.slice(0, 6)].map((key) => html`<kbd>${key}</kbd>`)}. Keys are timed
      less finely than pads, so slaps within ${setUp.pads.tie_ms} ms tie.
    </p>`;
  const body = html`
    ${troubles(setUp)}
    <div class="sides">
      <div class="panel">
        ${seating()}
        <p>The leader goes first, then the player on their left, and so on round.</p>
        ${keys && aboutKeys}
        ${!simulated && select("We slap", DEVICES, pads, (pads) => choose({ pads, players: [] }))}
        ${wired && select("They are", WIRINGS, pins, (pins) => choose({ pins }))}
      </div>
      <ol class="list">
        ${players.map((_, place) => seat(setUp, place))}
        ${players.length < 2 && html`<li class="empty">Waiting for a slap…</li>`}
      </ol>
    </div>
    ${button("Next", () => go("deck"), "go big", { disabled: players.length < 2 })}`;
  return step(`${keys ? "Press your key" : "Slap your pad"} to take a seat`, body);
}
