// The button that takes back the desk's last action.

import { button, html } from "../ui.js";
import { remember, send } from "./state.js";

/** @param {Desk.ArbitersView} desk */
export function undoButton({ undo: what }) {
  const undo = async () => (await send({ do: "undo", what })) && remember({ plan: null });
  return what && html`<div class="undo">${button(`Undo: ${what}`, undo, "quiet")}</div>`;
}
