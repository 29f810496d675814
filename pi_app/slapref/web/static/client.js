// A page's link to its server: views come in, and each one draws the screen again.

import { render } from "/static/vendor/preact.module.js";
import { button, field, form, html, input, link, page } from "./ui.js";

/** @type {{online: boolean, error: string, socket: WebSocket | null, draw(): void}} */
export const client = { online: false, error: "", socket: null, draw() {} };

// Drawing waits for the handler to end, since removing a focused box fires its handlers too.
export const redraw = () => queueMicrotask(client.draw);

export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export function complain(error) {
  client.error = error;
  redraw();
}

// The route's answer, or null after showing what went wrong.
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer ?? true;
  complain(typeof answer?.detail === "string" ? answer.detail : "that did not work. Try again.");
  return null;
}

const fetched = new Map();

// A route's answer, or undefined until it has come. It is asked for again when `version` changes,
// and the last stays on the screen meanwhile, so nothing blinks.
/** @param {string | number} version */
export function loaded(path, version = 0) {
  const kept = fetched.get(path) ?? {};
  fetched.set(path, kept);
  if (kept.version !== version && !kept.waiting) {
    Object.assign(kept, { version, waiting: true });
    request(path).then((answer) => {
      Object.assign(kept, { answer: answer ?? kept.answer, waiting: false });
      redraw();
    });
  }
  return kept.answer;
}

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

const isBroad = () => Boolean(document.querySelector(".sides, .groups"));

export const socketTo = (path) => new WebSocket(`${location.origin.replace("http", "ws")}${path}`);

// Runs a page. `server` is what to call the other end, and `receive` gets each of its views.
export function start(server, screen, receive) {
  let everOnline = false;
  let shownKey;
  client.draw = () => {
    const main = screen();
    const lost = everOnline && !client.online;
    const trouble = lost ? `${server} is not answering. Trying again…` : client.error;
    const close = client.online && button("OK", () => complain(""));
    const toast = html`<div class="line toast" role="alert"><p class="wide">${trouble}</p>${close}</div>`;
    render([main, trouble && toast], element("app"));
    element("app").classList.toggle("toasted", Boolean(trouble));
    document.querySelector(".page")?.classList.toggle("broad", isBroad());
    if (main.key !== shownKey) {
      shownKey = main.key;
      scrollTo(0, 0);
      document.querySelector("h1")?.focus({ preventScroll: true });
    }
  };
  const connect = () => {
    client.socket = socketTo("/live");
    client.socket.onmessage = (message) => {
      receive(JSON.parse(message.data));
      client.online = everOnline = true;
      redraw();
    };
    client.socket.onclose = () => {
      client.online = false;
      redraw();
      setTimeout(connect, 700);
    };
  };
  addEventListener("hashchange", () => pairByLink() || redraw());
  if (!pairByLink()) connect();
  redraw();
}
