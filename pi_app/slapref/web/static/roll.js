// A list of players, each with their pad's badge.

import { badge } from "./art.js";
import { html, playerName } from "./ui.js";

export const rollLine = (name, pad, ...more) =>
  html`<li class="line">
    <span class="line wide">${badge(pad)}${playerName(name)}</span>${more}
  </li>`;
export const roll = (lines) => html`<ul class="roll">${lines}</ul>`;
