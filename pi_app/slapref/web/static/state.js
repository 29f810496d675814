// What the referee last said, what only this browser knows, and the ways to ask for more.

import { client, isJustRefused, redraw, transmit } from "./client.js";
import { lastUsed } from "./notices.js";

export const KEYS = "ALZMQPVY"; // one for each pad

/** @type {{view: Table.View | null, local: Record<string, any>, unsigned: ToTable.Command[]}} */
export const state = { view: null, local: {}, unsigned: [] };
const unheard = new Map();
/** @type {[ToTable.Command, Element | null][]} */
const held = [];
const MOVES = ["go", "deal"];

// A move to another screen waits for the changes before it, so that a refused one is not left behind.
/** @param {ToTable.Command} command */
export function send(command) {
  if (!MOVES.includes(command.do) || !client.online) transmit(command);
  else if (unheard.size) held.push([command, lastUsed()]);
  else if (!isJustRefused()) transmit(command);
}

// At an event's table these wait in `unsigned` for an official's PIN and reason.
/** @param {ToTable.Command} command */
export function sendSigned(command) {
  const { event, match } = state.view ?? {};
  const inPlay = match && match.phase !== "deal";
  if (!event || !(inPlay || (command.do === "leave" && event.title))) return send(command);
  state.unsigned.push(command);
  redraw();
}

/** @param {ToTable.Go["stage"]} stage */
export function go(stage) {
  if (stage === state.view?.stage && location.hash) location.hash = "";
  sendSigned({ do: "go", stage });
}

export const correct = (verb, ...more) => sendSigned({ do: "correct", words: [verb, ...more] });

// A change shows at once, and stays until the referee has heard it, so that the next builds on it.
/** @param {ToTable.Preferences} changes */
export function choose(changes) {
  const receipt = Math.floor(Math.random() * 2 ** 50);
  Object.assign(state.view?.paired?.set_up.preferences ?? {}, changes);
  unheard.set(receipt, changes);
  send({ do: "set", changes, receipt });
  redraw();
}

/** @param {Table.PairedView} paired */
export function keepOwnChanges({ receipts, set_up }, refused) {
  if (!client.online) unheard.clear();
  for (const receipt of receipts) unheard.delete(receipt);
  Object.assign(set_up.preferences, ...unheard.values());
  if (refused || !client.online) held.length = 0;
  if (!unheard.size) for (const [command, control] of held.splice(0)) transmit(command, control);
}

export function remember(changes) {
  Object.assign(state.local, changes);
  redraw();
}
