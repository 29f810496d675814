// Where each player is to sit, by name: for the projector, a phone and a printed list.

import { html } from "../ui.js";
import { divisions, whole } from "./boards.js";

/** @typedef {{name: string, match: Desk.EventMatchView}} Seated */

// Each player of the present rounds with their match, in alphabetical order.
/** @param {Desk.EventView} event @returns {Seated[]} */
export function seated(event) {
  const present = divisions(event).flatMap(({ matches, round, over }) =>
    over ? [] : matches.filter((match) => match.round >= round),
  );
  const latest = new Map();
  for (const match of present.sort((a, b) => a.round - b.round))
    for (const name of match.players) if (!match.gone.includes(name)) latest.set(name, match);
  return [...latest]
    .map(([name, match]) => ({ name, match }))
    .sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}

const wordsOf = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .split(/[\s,-]+/)
    .filter(Boolean);

// Each word typed must begin a word of the name, or else spell out its initial.
/** @param {Seated[]} all */
export function named(all, typed) {
  const fits = (word, own) =>
    own.startsWith(word) || (own.endsWith(".") && word.startsWith(own.slice(0, -1)));
  const words = wordsOf(typed);
  return all.filter(({ name }) =>
    words.every((word) => wordsOf(name).some((own) => fits(word, own))),
  );
}

/** @param {Desk.EventMatchView} match */
function where({ places, table, bye, walkover }) {
  if (places.length) return html`<small>${bye ? "Bye" : walkover ? "Walkover" : "Done"}</small>`;
  return table ? html`<b><span class="word">Table </span>${table}</b>` : html`<small>Wait</small>`;
}

/** @param {Seated[]} all */
export function finder(all) {
  /** @param {Seated} seat */
  const line = ({ name, match }) => {
    const others = match.players.filter((other) => other !== name && !match.gone.includes(other));
    return html`
      <li>
        <div>${whole(name)}${others.length > 0 && html`<small class="against">with ${others.join(", ")}</small>`}</div>
        ${where(match)}
      </li>`;
  };
  return html`<ul class="finder ${all.length > 40 ? "many" : ""}">${all.map(line)}</ul>`;
}
