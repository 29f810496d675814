// A page's link to its server: views come in, and each one draws the screen again.

import { render } from "/static/vendor/preact.module.js";
import { lastUsed, lostLink, mark, placeRefusal, question, refusal } from "./notices.js";
import { field, form, html, input, link, page } from "./ui.js";

const ANSWER_MS = 4000; // a refusal that comes later is not for this browser's command
const SILENCE_MS = 8000; // the server repeats its view more often than this

/** @type {{online: boolean, error: string, socket: WebSocket | null, draw(): void}} */
export const client = { online: false, error: "", socket: null, draw() {} };

/** @type {import("./notices.js").Question | null} */
let asking = null;
/** @type {Element | null} */
let cause = null;
let isUnread = false; // the refusal came after the present tap began
let sent = { at: -Infinity, control: lastUsed() };

// Drawing waits for the handler to end, since removing a focused box fires its handlers too.
export const redraw = () => queueMicrotask(client.draw);

export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

// Shows a refusal beside the control that caused it.
export function complain(error, control = lastUsed()) {
  [client.error, cause, isUnread] = [error, control, Boolean(error)];
  mark(error ? control : null);
  redraw();
}

// Asks before doing something that loses work. `loss` says what, and `yes` labels the button.
export function ask(question, loss, yes, act) {
  asking = { question, loss, yes, act };
  redraw();
}

export function dismiss() {
  asking = null;
  for (const kept of drawn) kept.seen = true;
  complain("");
}

export function transmit(command, control = lastUsed()) {
  complain("");
  if (!client.online) return;
  sent = { at: performance.now(), control };
  client.socket?.send(JSON.stringify(command));
}

export const isJustRefused = () => isUnread;

export const isAwaitingAnswer = () => performance.now() - sent.at < ANSWER_MS;

// Shows a refusal that came in a view, which may be of another device's command or of a pad's.
export const refused = (error) => complain(error, isAwaitingAnswer() ? sent.control : null);

async function fetchJson(path, options) {
  const response = await fetch(path, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return { answer: answer ?? true, error: "" };
  const error =
    typeof answer?.detail === "string" ? answer.detail : "that did not work. Try again.";
  return { answer: null, error };
}

// The route's answer, or null after showing what went wrong.
export async function request(path, options) {
  const control = lastUsed();
  const { answer, error } = await fetchJson(path, options);
  if (error) complain(error, control);
  return answer;
}

const fetched = new Map();
const drawn = new Set(); // the entries of `fetched` that the screen uses

// A route's answer, or undefined until it has come. It is asked for again when `version` changes,
// and the last stays on the screen meanwhile, so nothing blinks.
/** @param {string | number} version */
export function loaded(path, version = 0) {
  const kept = fetched.get(path) ?? {};
  fetched.set(path, kept);
  drawn.add(kept);
  if (kept.version !== version && !kept.waiting) {
    Object.assign(kept, { version, waiting: true });
    fetchJson(path).then(({ answer, error }) => {
      Object.assign(kept, { answer: answer ?? kept.answer, error, seen: false, waiting: false });
      redraw();
    });
  }
  return kept.answer;
}

// Why `loaded` could not get a route's answer, if it could not.
export const failure = (path) => fetched.get(path)?.error;

export function forget() {
  fetched.clear();
  redraw();
}

const pair = (code) => request("/pair", { method: "POST", body: code });

export function pairingPage(title, lead, watch) {
  const givePin = async (data) => (await pair(data.get("pin"))) && location.reload();
  const pin = field("PIN", input("pin", { class: "pin", inputmode: "numeric" }));
  return page("pair", title, [
    html`<p class="lead">${lead}</p>`,
    form("panel", pin, "Pair", givePin),
    link(watch, "/watch"),
  ]);
}

export function pairByLink() {
  const key = location.hash.match(/^#(\w{32})$/)?.[1];
  if (key) {
    history.replaceState(null, "", location.pathname);
    pair(key).then(() => location.reload());
  }
  return key;
}

const isBroad = () =>
  Boolean(document.querySelector(".sides, .groups, .page > .codes > :nth-child(3)"));

export const socketTo = (path) => new WebSocket(`${location.origin.replace("http", "ws")}${path}`);

function answer(yes) {
  const act = asking?.act;
  dismiss();
  const control = lastUsed();
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  if (yes) act?.();
}

// A refusal goes when its cause is edited, or when it has been read and another control is used.
function clearRefusals() {
  const read = () => {
    isUnread = false;
  };
  const clear = () => client.error && complain("");
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, read, true);
  addEventListener("input", ({ target }) => target === cause && clear());
  addEventListener("click", () => !isUnread && lastUsed() !== cause && clear(), true);
}

// Keeps a socket open. One that falls silent is given up, since a lost network closes nothing.
function connect(receive) {
  const socket = socketTo("/live");
  const giveUp = () => {
    clearTimeout(silence);
    socket.onmessage = socket.onclose = null;
    socket.close();
    client.online = false;
    redraw();
    setTimeout(connect, 700, receive);
  };
  let silence = setTimeout(giveUp, SILENCE_MS);
  socket.onclose = giveUp;
  socket.onmessage = (message) => {
    clearTimeout(silence);
    silence = setTimeout(giveUp, SILENCE_MS);
    receive(JSON.parse(message.data));
  };
  client.socket = socket;
}

// Runs a page. `server` is what to call the other end, and `receive` gets each of its views.
// `header` gives what goes above a screen, from the screen's key.
/** @param {(key: string) => unknown} header */
export function start(server, screen, receive, header = () => null) {
  let everOnline = false;
  let shownKey;
  client.draw = () => {
    drawn.clear();
    const main = screen();
    const error = client.error || [...drawn].find((kept) => kept.error && !kept.seen)?.error;
    const lost = everOnline && !client.online;
    const notice = lost ? lostLink(server) : error && refusal(error, dismiss);
    render([header(main.key), main, notice, asking && question(asking, answer)], element("app"));
    element("app").classList.toggle("offline", lost);
    document.querySelector(".page")?.classList.toggle("broad", isBroad());
    if (main.key !== shownKey) {
      shownKey = main.key;
      element("app").classList.remove("toasted");
      scrollTo(0, 0);
      document.querySelector("h1")?.focus({ preventScroll: true });
    }
    placeRefusal();
    // The room for a notice stays until the next screen, or the page would move under a finger.
    if (document.querySelector(".toast:not([data-side])")) element("app").classList.add("toasted");
    const unfocused = document.querySelector(".question:not(:focus-within) button");
    if (unfocused instanceof HTMLElement) unfocused.focus();
  };
  const heard = (view) => {
    if (everOnline && !client.online) {
      dismiss();
      for (const [path, { error }] of fetched) if (error) fetched.delete(path);
    }
    receive(view);
    client.online = everOnline = true;
    redraw();
  };
  clearRefusals();
  addEventListener("resize", placeRefusal);
  addEventListener("hashchange", () => pairByLink() || redraw());
  if (!pairByLink()) connect(heard);
  redraw();
}
