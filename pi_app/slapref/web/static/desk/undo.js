// The button that takes back the desk's last action.

import { button, html } from "../ui.js";
import { remember, send } from "./state.js";

/** @param {Desk.ArbitersView} desk */
export function undoButton({ undo: what }) {
  const undo = async () => (await send({ do: "undo", what })) && remember({ plan: null });
  const none = html`<small>Nothing to undo</small>`;
  return html`<div class="undo">${what ? button(`Undo: ${what}`, undo, "quiet") : none}</div>`;
}
