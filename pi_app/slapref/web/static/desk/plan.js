// How the event is to be played. Each change is saved as it is made.

import { GAME_TITLES, gameCalled, nameOf, valuesOf, without } from "../catalog.js";
import { complain } from "../client.js";
import {
  edited,
  field,
  html,
  last,
  link,
  panel,
  select,
  showing,
  textBox,
  tick,
  words,
} from "../ui.js";
import { SUDDEN_DEATH } from "./boards.js";
import { remember, send, state } from "./state.js";

const SYSTEMS = [
  ["swiss", "Swiss: equal scores meet"],
  ["knockout", "Knockout"],
  ["round-robin", "Round robin: all meet all"],
];
const TIE_BREAKS = [
  ["", "None"],
  ["opponents", "Opponents' points"],
  ["head-to-head", "Head to head"],
  ["game-points", "Game points"],
  ["wins", "Matches won"],
];
const USUAL_TIE_BREAKS = {
  swiss: ["opponents", "head-to-head", "game-points"],
  "round-robin": ["head-to-head", "game-points", "wins"],
};
const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => [from + i, from + i]);
let saving = Promise.resolve();

/** @typedef {Partial<Desk.Plan>} Changes */
/** @typedef {(changes: Changes | ((now: Desk.Plan) => Changes)) => void} Setter */

// Changes are sent in turn, each on top of the last that the desk accepted.
/** @param {Desk.EventView} event */
function change(event, changes) {
  saving = saving.then(async () => {
    /** @type {Desk.Plan} */
    const plan = { ...(state.local.plan ?? event.plan) };
    Object.assign(plan, changes.call ? changes(plan) : changes);
    const seats = Math.min(plan.seats, gameCalled(plan.game).most_players);
    if (seats !== plan.seats || changes.seats)
      Object.assign(plan, { seats, points: [], advance: 1 });
    if (await send({ do: "set_plan", plan })) remember({ plan });
    else remember({ refusals: (state.local.refusals ?? 0) + 1 });
  });
}

/** @param {Desk.Plan} plan @param {Setter} set */
function format(plan, set) {
  const choose = (label, name, options) =>
    select(label, options, plan[name], (value) => set({ [name]: Number(value) }));
  const rounds = [[0, "As many as needed"], ...numbers(1, Math.max(20, plan.rounds))];
  return panel("Format", [
    textBox("Name of the event", plan.name, (name) => set({ name }), { maxlength: 80 }),
    select("Game", GAME_TITLES, plan.game, (game) => set({ game })),
    select("System", SYSTEMS, plan.system, (system) => set({ system, tie_breaks: [] })),
    choose("Players at a table", "seats", numbers(2, gameCalled(plan.game).most_players)),
    choose("Games in a match", "games", numbers(1, 12)),
    plan.system === "knockout"
      ? choose("Players who go through from a table", "advance", numbers(1, plan.seats >> 1))
      : choose("Rounds", "rounds", rounds),
  ]);
}

/** @param {Desk.Plan} plan @param {Setter} set */
function scoring(plan, set) {
  const points = plan.points.length
    ? plan.points
    : numbers(1, plan.seats).map(([n]) => plan.seats - n);
  /** @param {Desk.Plan} of */
  const usual = (of) => (of.tie_breaks.length ? of.tie_breaks : USUAL_TIE_BREAKS[of.system]);
  const tieBreak = (label, place) => {
    const choose = (value) =>
      set((now) => ({
        tie_breaks: Object.assign([...usual(now)], { [place]: value }).filter(Boolean),
      }));
    const options = TIE_BREAKS.slice(place ? 0 : 1);
    return select(`${label} tie-break`, options, usual(plan)[place] ?? "", choose);
  };
  const setPoints = (text) => set({ points: words(text) });
  return panel("Scoring", [
    textBox("Points by place, from first", points.join(" "), setPoints),
    plan.system === "knockout"
      ? html`<small>${SUDDEN_DEATH}</small>`
      : ["First", "Second", "Third"].map(tieBreak),
    tick("Draw lots for players with no seed or rating", plan.by_lot, (by_lot) => set({ by_lot })),
  ]);
}

/** @param {Desk.Plan} plan @param {Setter} set */
function houseRules(plan, set) {
  const named = ["tie_ms", "limit_s", "heal"];
  const value = (name) => last(valuesOf(plan.rules, name));
  const rule = (name, to) =>
    set((now) => ({ rules: [...without(now.rules, [name]), `${name}=${to}`] }));
  const minutes = (text) => {
    const seconds = Math.round(60 * text.replace(",", "."));
    if (seconds >= 0) rule("limit_s", seconds);
    else complain("the clock is no number. Give minutes, such as 10.");
  };
  const others = (text) =>
    set((now) => ({
      rules: [...now.rules.filter((r) => named.includes(nameOf(r))), ...words(text)],
    }));
  const own = without(plan.rules, named).join(" ");
  const clock = `${Number(value("limit_s")) / 60}`;
  return panel("Rules for every table", [
    textBox("Minutes on the clock for a game (0 for none)", clock, minutes),
    textBox("Slaps this many ms apart are a tie", value("tie_ms"), (text) => rule("tie_ms", text)),
    tick("Let tables put the camera's slips right by themselves", value("heal") === "on", (on) =>
      rule("heal", on ? "on" : "off"),
    ),
    field(
      "House rules, such as slap_in=on tie=slap-off",
      html`<textarea rows="4" ref=${showing(own)} onchange=${edited(others)} />`,
    ),
  ]);
}

/** @param {Desk.EventView} event */
export function planPage(event) {
  const plan = (!event.started && state.local.plan) || event.plan;
  const set = (changes) => change(event, changes);
  return html`
    ${event.started && html`<p class="caption">The plan is locked, as play has started.</p>`}
    <!-- A new key puts back what a refused change had typed over. -->
    <fieldset class="sides" disabled=${event.started} key=${state.local.refusals ?? 0}>
      ${[format, scoring, houseRules].map((part) => part(plan, set))}
    </fieldset>
    ${!event.started && link("Next: the tables", "#/tables", "go big")}`;
}
