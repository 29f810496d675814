// What the referee last said, what only this browser knows, and the ways to ask for more.

import { client, redraw, request } from "./client.js";

export const state = { view: null, local: {}, unsigned: [] };
const fetched = new Map();
const unheard = new Map();

export function send(command) {
  client.error = "";
  if (client.online) client.socket.send(JSON.stringify(command));
}

// At an event's table these wait in `unsigned` for an official's PIN and reason.
export function sendSigned(command) {
  const { event, match } = state.view;
  const inPlay = match && match.phase !== "deal";
  if (!event || !(inPlay || (command.do === "leave" && event.title))) return send(command);
  state.unsigned.push(command);
  redraw();
}

export const go = (stage) => sendSigned({ do: "go", stage });
export const correct = (...words) => sendSigned({ do: "correct", words });

// A change shows at once, and stays until the referee has heard it, so that the next builds on it.
export function choose(changes) {
  const receipt = Math.floor(Math.random() * 2 ** 50);
  Object.assign(state.view.preferences, changes);
  unheard.set(receipt, changes);
  send({ do: "set", changes, receipt });
  redraw();
}

export function withOwnChanges(view) {
  if (!client.online) unheard.clear();
  for (const receipt of view.receipts ?? []) unheard.delete(receipt);
  if (view.preferences) Object.assign(view.preferences, ...unheard.values());
  return view;
}

export function remember(changes) {
  Object.assign(state.local, changes);
  redraw();
}

// Null until it has come; then the page is drawn again.
export function loaded(path, again = false) {
  if (again || !fetched.has(path)) {
    fetched.set(path, fetched.get(path) ?? null);
    request(path).then((answer) => {
      fetched.set(path, answer);
      redraw();
    });
  }
  return fetched.get(path);
}

export function forget() {
  fetched.clear();
  redraw();
}
