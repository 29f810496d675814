// What the desk last said, what only this browser knows, and the ways to ask for more.

import { complain, loaded, redraw, request } from "../client.js";

/** @type {{view: Desk.DeskLive | null, local: Record<string, any>}} */
export const state = { view: null, local: {} };
let changes = 0;

export function remember(changes) {
  Object.assign(state.local, changes);
  redraw();
}

// A route's answer, which follows the event's changes.
export const current = (path) => loaded(path, `${state.view?.event.version}/${changes}`);

/** @param {Desk.EventView} event @returns {Desk.LogView | undefined} */
export const logOf = (event) => current(`/api/log?event=${event.id}`);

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

/** @param {ToDesk.Command} command */
export const send = (command) => post("/api/do", JSON.stringify(command));

export const newEvent = async () =>
  (await send({ do: "new_event" })) && location.assign("#/players");
