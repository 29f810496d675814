// Keys and game controllers at a paired page, as pads.

import { padLink } from "./pad_link.js";
import { freePads } from "./seats.js";
import { KEYS, state } from "./state.js";

const BUZZ = /054c.*\b(0002|1000)\b|buzz/i; // four handsets of five buttons, as one device
const POLL_MS = 4;

// Each key's and controller's pad, kept through a reload.
/** @type {Record<string, number>} */
const seated = JSON.parse(sessionStorage.getItem("pads") ?? "{}");
const down = new Set();
let present = new Set();
/** @type {ReturnType<typeof padLink> | null} */
let slap = null;
let polling = 0;

const setUp = () => (location.pathname === "/" ? state.view?.paired?.set_up : undefined);
const takesKeys = () => setUp()?.pads.kind === "keyboard";

function held() {
  const here = (name) => (name.startsWith("key") ? takesKeys() : present.has(name));
  return [
    ...new Set(
      Object.keys(seated)
        .filter(here)
        .map((name) => seated[name]),
    ),
  ];
}

function press(name, pad, stamp) {
  if (pad === undefined) return;
  seated[name] = pad;
  slap?.(stamp, [pad]);
  sessionStorage.setItem("pads", JSON.stringify(seated));
}

// A controller that comes back under another name takes a seat whose pad has stopped answering.
/** @param {Table.SetUpView} view */
function padFor(name, view) {
  if (name in seated) return seated[name];
  const { preferences, pads } = view;
  const waiting = pads.kind === "controllers" ? preferences.players.map(({ pad }) => pad) : [];
  const isFree = (pad) => !pads.in_browsers.includes(pad) && !held().includes(pad);
  const pad = [...waiting, ...freePads(view)].find(isFree);
  for (const other of Object.keys(seated)) if (seated[other] === pad) delete seated[other];
  return pad;
}

/** @param {Gamepad} controller */
function handsets({ id, index, buttons, timestamp }) {
  const parts = BUZZ.test(id) ? [0, 5, 10, 15].map((n) => buttons.slice(n, n + 5)) : [buttons];
  return parts.map((own, part) => ({ name: `pad ${index} ${part} ${id}`, own, timestamp }));
}

function poll() {
  const view = setUp();
  // The box reads those itself, so they would count twice.
  const wanted = view && !view.pads.kind.startsWith("usb") && !document.hidden;
  const found = [...navigator.getGamepads()].flatMap((it) => (it && wanted ? handsets(it) : []));
  present = new Set(found.map(({ name }) => name));
  for (const { name, own, timestamp } of found) {
    const fresh = own.filter(({ pressed }, button) => {
      const wasDown = down.delete(`${name} ${button}`);
      return pressed && down.add(`${name} ${button}`) && !wasDown;
    });
    if (view && fresh.length) press(name, padFor(name, view), timestamp);
  }
}

// Call it with each view. The link is opened early, so that its clock is known by the first slap.
export function followPads() {
  const expected = takesKeys() || setUp()?.pads.kind === "controllers";
  if (!slap && (expected || (polling && setUp()))) slap = padLink("", held);
}

addEventListener("gamepadconnected", () => {
  polling = polling || setInterval(poll, POLL_MS);
  followPads();
});

addEventListener("keydown", (event) => {
  const name = event.code.replace(/^(Key|Digit)/, "");
  const pad = /^[1-8]$/.test(name) ? Number(name) - 1 : [...KEYS].indexOf(event.key.toUpperCase());
  const typing = document.activeElement?.matches("input[type=text], input[type=password], select");
  const plain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  if (takesKeys() && pad >= 0 && plain && !typing) press(`key ${pad}`, pad, event.timeStamp);
});
