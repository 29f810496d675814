// The step of set-up in which the players take their seats.

import { badge, seating } from "./art.js";
import { catalog } from "./catalog.js";
import { cannotConnect, padCode, tabletCode } from "./codes.js";
import { step, troubles } from "./home.js";
import { say } from "./sound.js";
import { choose, go, KEYS } from "./state.js";
import { button, html, select, textBox, warning } from "./ui.js";

const SEATS = 6;
const TITLES = {
  keyboard: "Press your key to take a seat",
  tablet: "Who is playing?",
  phones: "Scan the code, and slap to take a seat",
  controllers: "Press any button to take a seat",
  "usb-controllers": "Press any button to take a seat",
};
const several = (kind, count) => Array(count).fill(kind).join();
const WIRINGS = [
  ["", "As calibrated, or buttons"],
  [several("button", 6), "Buttons"],
  ...[2, 3, 4, 5, 6].map((count) => [several("piezo", count), `${count} piezos`]),
];

// Wired pads and keys count up from the first, so any in a browser beside them count down.
/** @param {Table.SetUpView} setUp */
export function freePads({ preferences: { players }, pads }) {
  const free = [...KEYS]
    .map((_, pad) => pad)
    .filter((pad) => !players.some((it) => it.pad === pad));
  return catalog.pads.some((it) => it.name === pads.kind && it.on_page) ? free : free.reverse();
}

/** @param {Table.Player[]} players @param {number} pad @param {Partial<Table.Player>} changes */
export function changePlayer(players, pad, changes) {
  choose({ players: players.map((one) => (one.pad === pad ? { ...one, ...changes } : one)) });
}

/** @param {Table.SetUpView} setUp @param {number} place */
function seat({ preferences: { players }, pads }, place) {
  const { pad, name, say_as } = players[place];
  const [hits, lastPad] = pads.hit;
  const leave = () => choose({ players: players.filter((one) => one.pad !== pad) });
  const where = pads.kind === "keyboard" ? `Key ${KEYS[pad]}` : `Pad ${pad + 1}`;
  const absent = pads.kind === "phones" && !pads.in_browsers.includes(pad);
  const selectAll = { onfocus: (event) => event.target.select() };
  const optional = { placeholder: "optional" };
  return html`
    <li class="panel seat" key=${pad}>
      <div class="line who">
        <span class="bounce" key=${lastPad === pad ? hits : "still"}>${badge(pad)}</span>
        <small>${where}${place === 0 && ", leads"}</small>
      </div>
      ${textBox("Name", name, (name) => changePlayer(players, pad, { name }), selectAll)}
      ${textBox("Say it as", say_as, (say_as) => changePlayer(players, pad, { say_as }), optional)}
      ${button("Hear it", () => say(say_as || name), "", { "aria-label": `Hear it: ${name}` })}
      ${absent && html`<div class="codes">${padCode(pad, name)}</div>`}
      ${button("Leave", leave, "quiet", { "aria-label": `Leave: ${name}` })}
    </li>`;
}

/** @param {Table.SetUpView} setUp */
function howToSit(setUp) {
  const { preferences, pads } = setUp;
  const { players } = preferences;
  const [pad] = freePads(setUp);
  const unclaimed = freePads(setUp).find((free) => !pads.in_browsers.includes(free));
  const phone =
    players.length < SEATS && unclaimed !== undefined && padCode(unclaimed, "New player");
  const add = () => choose({ players: [...players, { name: `Player ${pad + 1}`, pad }] });
  if (pads.kind === "phones") return phone;
  if (pads.kind === "tablet")
    return [tabletCode(), button("Add a player", add, "go", { disabled: players.length >= SEATS })];
  const keys = [...KEYS.slice(0, SEATS)].map((key) => html`<kbd>${key}</kbd>`);
  return html`
    ${seating()}
    ${pads.kind === "keyboard" && html`<p>The keys are ${keys}.</p>`}
    ${pads.kind === "controllers" && html`<p>Connect them to the device that shows this page.</p>`}
    ${phone && html`<details><summary>Add a phone as a pad</summary>${phone}</details>`}`;
}

/** @param {Table.SetUpView} setUp */
export function seats(setUp) {
  const { players, pads, pins, camera } = setUp.preferences;
  const wired = catalog.pads.some(({ name, wired }) => name === pads && wired);
  const next = () => go(camera === "none" ? "rules" : "deck");
  const body = html`
    ${troubles(setUp)}
    ${setUp.pads.faults.map((fault) => warning(fault, "alert"))}
    <div class="sides">
      <div class="panel">
        ${howToSit(setUp)}
        <p>The leader goes first, then the player on their left, and so on round.</p>
        <p>Slaps within ${setUp.pads.widest_tie_ms} ms tie.</p>
        ${["phones", "tablet"].includes(pads) && cannotConnect()}
        ${wired && select("They are", WIRINGS, pins, (pins) => choose({ pins }))}
      </div>
      <ol class="list">
        ${players.map((_, place) => seat(setUp, place))}
        ${players.length < 2 && html`<li class="empty">Waiting for the players…</li>`}
      </ol>
    </div>
    ${button("Next", next, "go big", { disabled: players.length < 2 })}`;
  return step(TITLES[setUp.pads.kind] ?? "Slap your pad to take a seat", body);
}
