// A page's link to its server: views come in, and each one draws the screen again.

import { render } from "/static/vendor/preact.module.js";
import { button, html } from "./ui.js";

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

export const pair = (code) => request("/pair", { method: "POST", body: code });

function pairByLink() {
  const key = location.hash.match(/^#(\w{32})$/)?.[1];
  if (key) {
    history.replaceState(null, "", location.pathname);
    pair(key).then(() => location.reload());
  }
  return key;
}

// Runs a page. `server` is what to call the other end, and `receive` gets each of its views.
export function start(server, screen, receive) {
  let everOnline = false;
  let shownKey;
  client.draw = () => {
    const main = screen();
    const lost = everOnline && !client.online;
    const trouble = lost ? `${server} is not answering. Trying again…` : client.error;
    const close = client.online && button("OK", () => complain(""));
    const toast = trouble && html`<div class="toast" role="alert"><p>${trouble}</p>${close}</div>`;
    render([main, toast], element("app"));
    if (main.key !== shownKey) {
      shownKey = main.key;
      scrollTo(0, 0);
      document.querySelector("h1")?.focus({ preventScroll: true });
    }
  };
  const connect = () => {
    client.socket = new WebSocket(`ws://${location.host}/live`);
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
