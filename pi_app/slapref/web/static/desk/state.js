// What the desk last said, what only this browser knows, and the ways to ask for more.

import { complain, redraw, request } from "../client.js";

export const state = { view: null, local: {} };
const fetched = new Map();
let changes = 0;

export function remember(changes) {
  Object.assign(state.local, changes);
  redraw();
}

// A route's answer. The last stays on the screen until the next has come, so nothing blinks.
export function current(path) {
  const version = `${state.view.event.version}/${changes}`;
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

export function refresh() {
  changes += 1;
  redraw();
}

export async function post(path, body) {
  complain("");
  const done = await request(path, { method: "POST", body });
  refresh();
  return done;
}

export const send = (command) => post("/api/do", JSON.stringify(command));

export const newEvent = async () =>
  (await send({ do: "new_event" })) && location.assign("#/players");
