// The step of set-up in which the players take their seats.

import { badge, seating } from "./art.js";
import { catalog } from "./catalog.js";
import { ask } from "./client.js";
import { cannotConnect, padCode, tabletCode } from "./codes.js";
import { dragging } from "./dragging.js";
import { onward, step, troubles } from "./home.js";
import { namePicker } from "./player_parts.js";
import { say } from "./sound.js";
import { choose, KEYS, remember, state } from "./state.js";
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

// They are read when a change is made, since others may sit down during a drag or a question.
const seated = () => state.view?.paired?.set_up.preferences.players ?? [];
const isUnnamed = (name) => /^Player \d+$/.test(name);

function freeName(pad) {
  const name = `Player ${pad + 1}`;
  return seated().some((it) => it.name === name) ? freeName(pad + 1) : name;
}

/** @param {number} pad @param {Partial<Table.Player>} changes */
export function changePlayer(pad, changes) {
  choose({ players: seated().map((one) => (one.pad === pad ? { ...one, ...changes } : one)) });
}

function move(pad, place) {
  const players = seated().filter((one) => one.pad !== pad);
  players.splice(place, 0, ...seated().filter((one) => one.pad === pad));
  choose({ players });
}

// Whoever has the other pad gets this one.
function swapPads(pad, other = pad) {
  const swapped = { [pad]: other, [other]: pad };
  choose({ players: seated().map((one) => ({ ...one, pad: swapped[one.pad] ?? one.pad })) });
  if (state.local.seat === pad) remember({ seat: other });
}

/** @param {Table.Player} player */
function leave({ pad, name, say_as, head_start_ms }) {
  const act = () => choose({ players: seated().filter((one) => one.pad !== pad) });
  if (isUnnamed(name) && !say_as && !head_start_ms) act();
  else ask(`Is ${name} leaving?`, "This seat's name, voice and head start go.", "Yes, leave", act);
}

/** @param {Table.PadsView} pads */
const padName = (pads, pad) => (pads.kind === "keyboard" ? `Key ${KEYS[pad]}` : `Pad ${pad + 1}`);

/** @param {Table.SetUpView} setUp @param {number} place */
function seatControls({ preferences: { players }, pads }, place) {
  const { pad, name, say_as } = players[place];
  const about = (label, act, kind = "", more = {}) =>
    button(label, act, kind, { "aria-label": `${label}: ${name}`, ...more });
  const shift = (label, to) => about(label, () => move(pad, to), "", { disabled: !players[to] });
  const usable = [...new Set([...pads.usable, pad])].map((one) => [one, padName(pads, one)]);
  const optional = { placeholder: "optional" };
  return html`
    <div class="menu">
      ${textBox("Say it as", say_as, (say_as) => changePlayer(pad, { say_as }), optional)}
      ${about("Hear it", () => say(say_as || name))}
      ${shift("Earlier", place - 1)}
      ${shift("Later", place + 1)}
      ${select("Slaps on", usable, pad, (other) => swapPads(pad, Number(other)))}
      ${about("Leave", () => leave(players[place]))}
    </div>`;
}

/** @param {Table.SetUpView} setUp @param {number} place */
function seat(setUp, place) {
  const { preferences, pads } = setUp;
  const { pad, name } = preferences.players[place];
  const [hits, lastPad] = pads.hit;
  const absent = pads.kind === "phones" && !pads.in_browsers.includes(pad);
  const isOpen = state.local.seat === pad;
  const toggle = () => remember({ seat: isOpen ? null : pad });
  const nameBox = {
    onfocus: (event) => event.target.select(),
    class: name.length > 26 ? "long" : "",
  };
  const dragSeat = dragging("li", (to) => move(pad, to));
  const dragPad = dragging(".handle", (to) => swapPads(pad, seated()[to]?.pad));
  return html`
    <li class="panel sitter" key=${pad}>
      <div class="line">
        <span class="handle grip" title="Drag to change the order" onpointerdown=${dragSeat} />
        <span class="handle pad-handle" title="Drag onto a player to swap pads" onpointerdown=${dragPad}>
          <span class="bounce" key=${lastPad === pad ? hits : "still"}>${badge(pad)}</span>
        </span>
        <span class="wide">${padName(pads, pad)}${place === 0 && ", leads"}</span>
        ${button("More", toggle, "", { "aria-expanded": isOpen, "aria-label": `More: ${name}` })}
      </div>
      ${textBox(html`<span class="unseen">Name</span>`, name, (name) => changePlayer(pad, { name }), nameBox)}
      ${(isOpen || isUnnamed(name)) && namePicker(preferences.players, pad)}
      ${isOpen && seatControls(setUp, place)}
      ${absent && html`<div class="codes">${padCode(pad, name)}</div>`}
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
  const add = () => choose({ players: [...players, { name: freeName(pad), pad }] });
  if (pads.kind === "phones") return phone;
  if (pads.kind === "tablet")
    return [tabletCode(), button("Add a player", add, "go", { disabled: players.length >= SEATS })];
  const keys = [...KEYS.slice(0, SEATS)].map((key) => html`<kbd>${key}</kbd>`);
  return html`
    ${players.length < SEATS && seating()}
    ${pads.kind === "keyboard" && html`<p>The keys are ${keys}.</p>`}
    ${pads.kind === "controllers" && html`<p>Connect them to the device that shows this page.</p>`}
    ${phone && html`<details><summary>Add a phone as a pad</summary>${phone}</details>`}`;
}

/** @param {Table.SetUpView} setUp */
export function seats(setUp) {
  const { players, pads, pins } = setUp.preferences;
  const wired = catalog.pads.some(({ name, wired }) => name === pads && wired);
  const body = html`
    ${troubles(setUp)}
    ${setUp.pads.faults.map((fault) => warning(fault, "alert"))}
    <div class="sides seating">
      <div class="panel">
        ${howToSit(setUp)}
        <p>The leader goes first, then the player on their left, and so on round.</p>
        ${players.length > 1 && html`<p>Drag a player's dots to change the order, or a shape to swap pads.</p>`}
        <p>Slaps within ${setUp.pads.widest_tie_ms} ms tie.</p>
        ${["phones", "tablet"].includes(pads) && cannotConnect()}
        ${wired && select("They are", WIRINGS, pins, (pins) => choose({ pins }))}
      </div>
      <ol class="sitters">
        ${players.map((_, place) => seat(setUp, place))}
        ${players.length < 2 && html`<li class="empty">Waiting for the players…</li>`}
      </ol>
    </div>
    ${players.length > 1 && setUp.obstacle?.step === "seats" && warning(setUp.obstacle.text, "status")}
    ${onward({ disabled: players.length < 2 })}`;
  return step(TITLES[setUp.pads.kind] ?? "Slap your pad to take a seat", body);
}
