// How the event is to be played. Each change is saved as it is made.

import { catalog, GAME_TITLES, gameCalled, nameOf, valuesOf, without } from "../catalog.js";
import { complain } from "../client.js";
import {
  button,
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
import { forecast } from "./forecast.js";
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
const CUTS = [2, 4, 8, 16, 32];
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
    if (plan.system !== "round-robin") plan.groups = 1;
    if (changes.groups) Object.assign(plan, withCutsShared(plan));
    if (await send({ do: "set_plan", plan })) remember({ plan });
    else remember({ refusals: (state.local.refusals ?? 0) + 1 });
  });
}

// Each group sends the same number through.
/** @param {Desk.Plan} plan */
function withCutsShared({ groups, cut, divisions }) {
  const shared = (cut) => cut && groups * Math.max(1, Math.round(cut / groups));
  return {
    cut: shared(cut),
    divisions: divisions.map((own) => ({ ...own, cut: shared(own.cut) })),
  };
}

const roundChoices = (now) => [[0, "As many as needed"], ...numbers(1, Math.max(20, now))];

/** @param {Desk.Plan} plan */
function cutChoices({ groups }, now) {
  const usual = groups > 1 ? [1, 2, 3, 4].map((each) => each * groups) : CUTS;
  const label = (cut) => (groups > 1 ? `Top ${cut / groups} of each group` : `Top ${cut}`);
  const cuts = [...new Set([...usual, now])].filter(Boolean).sort((a, b) => a - b);
  return [[0, "No knockout"], ...cuts.map((cut) => [cut, label(cut)])];
}

/** @param {Desk.Plan} plan @param {Setter} set */
const chooser = (plan, set) => (label, name, options) =>
  select(label, options, plan[name], (value) => set({ [name]: Number(value) }));

/** @param {Desk.Plan} plan @param {Setter} set */
function format(plan, set) {
  const choose = chooser(plan, set);
  const hasKnockout = plan.system === "knockout" || plan.cut > 0;
  return panel("Format", [
    select("Game", GAME_TITLES, plan.game, (game) => set({ game })),
    select("System", SYSTEMS, plan.system, (system) => set({ system, tie_breaks: [] })),
    plan.system === "round-robin" && choose("Groups", "groups", numbers(1, 16)),
    choose("Players at a table", "seats", numbers(2, gameCalled(plan.game).most_players)),
    choose("Games in a match", "games", numbers(1, 12)),
    hasKnockout &&
      plan.seats > 3 &&
      choose("Players who go through from a table", "advance", numbers(1, plan.seats >> 1)),
  ]);
}

/** @param {Desk.Plan} plan @param {Setter} set */
function ownStages(plan, set, name) {
  const own = { name, rounds: null, cut: null, ...plan.divisions.find((d) => d.name === name) };
  const choose = (label, key, options) => {
    const change = (value) =>
      set((now) => {
        const was = now.divisions.find((division) => division.name === name) ?? own;
        const others = now.divisions.filter((division) => division.name !== name);
        return { divisions: [...others, { ...was, [key]: value === "" ? null : Number(value) }] };
      });
    const title = `${name || "No division"}: ${label}`;
    return select(title, [["", "As above"], ...options], own[key] ?? "", change);
  };
  return [
    choose("rounds", "rounds", roundChoices(own.rounds)),
    choose("knockout", "cut", cutChoices(plan, own.cut)),
  ];
}

// What can still change after the start.
/** @param {Desk.EventView} event @param {Desk.Plan} plan @param {Setter} set */
function stages({ divisions }, plan, set) {
  const choose = chooser(plan, set);
  const opens = plan.system !== "knockout";
  const hasKnockout = !opens || plan.cut > 0 || plan.divisions.some(({ cut }) => cut);
  const third = (third_place) => set({ third_place });
  const byDivision = html`
    <details>
      <summary>Rounds and knockout for each division</summary>
      ${divisions.map(({ name }) => ownStages(plan, set, name))}
    </details>`;
  return panel("Name and stages", [
    textBox("Name of the event", plan.name, (name) => set({ name }), { maxlength: 80 }),
    opens && choose("Rounds", "rounds", roundChoices(plan.rounds)),
    opens && choose("Then a knockout", "cut", cutChoices(plan, plan.cut)),
    hasKnockout && tick("Play a match for third place", plan.third_place, third),
    opens && (divisions.length > 1 || plan.divisions.length > 0) && byDivision,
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

/** @param {Setter} set */
const setRules = (set, names, added) =>
  set((now) => ({ rules: [...without(now.rules, names), ...added] }));

/** @param {Desk.Plan} plan @param {Setter} set */
function refereeing(plan, set) {
  const value = (name) => last(valuesOf(plan.rules, name));
  const rule = (name, to) => setRules(set, [name], [`${name}=${to}`]);
  const minutes = (text) => {
    const seconds = Math.round(60 * text.replace(",", "."));
    if (seconds >= 0) rule("limit_s", seconds);
    else complain("the clock is no number. Give minutes, such as 10.");
  };
  const clock = `${Number(value("limit_s") ?? 600) / 60}`;
  return panel("Rules for every table", [
    textBox("Minutes on the clock for a game (0 for none)", clock, minutes),
    textBox("Slaps this many ms apart are a tie", value("tie_ms"), (text) => rule("tie_ms", text)),
    tick("Let tables put the camera's slips right by themselves", value("heal") === "on", (on) =>
      rule("heal", on ? "on" : "off"),
    ),
  ]);
}

/** @param {Desk.Plan} plan @param {Setter} set */
function houseRules({ game, rules }, set) {
  const { settings } = gameCalled(game);
  const named = ["tie_ms", "limit_s", "heal"];
  const isOffered = (name) => settings.includes(name) && !named.includes(name);
  const isSet = (rule) => rules.includes(rule);
  const young = catalog.young_children;
  const preset = (label, pressed, added) =>
    button(label, () => setRules(set, young.map(nameOf), added), "", { "aria-pressed": pressed });
  const presets = html`
    <div class="row presets">
      ${preset("Usual rules", !young.some(isSet), [])}
      ${preset("Young children", young.every(isSet), young)}
    </div>`;
  const choices = Object.entries(catalog.choices).map(([name, [label, options]]) => {
    const value = last(valuesOf(rules, name));
    const change = (to) => setRules(set, [name], to ? [`${name}=${to}`] : []);
    const shown = options.some(([key]) => key === value) ? value : "";
    return isOffered(name) && select(label, options, shown, change);
  });
  const switches = Object.entries(catalog.switches).map(([rule, label]) => {
    const change = (on) => setRules(set, [nameOf(rule)], on ? [rule] : []);
    return isOffered(nameOf(rule)) && tick(label, isSet(rule), change);
  });
  const typed = (text) =>
    set((now) => ({
      rules: [...now.rules.filter((rule) => named.includes(nameOf(rule))), ...words(text)],
    }));
  const text = html`
    <textarea rows="4" ref=${showing(without(rules, named).join(" "))} onchange=${edited(typed)} />`;
  return panel("House rules", [
    settings.includes("slap_on") && presets,
    choices,
    html`<div class="list switches">${switches}</div>`,
    html`
      <details>
        <summary>As text</summary>
        ${field("House rules, such as slap_in=on slap_on=bacon/egg", text)}
      </details>`,
  ]);
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
export function planPage(event, desk) {
  const plan = state.local.plan ?? event.plan;
  const set = (changes) => change(event, changes);
  const locked = (...parts) =>
    html`<fieldset class="list" disabled=${event.started}>${parts.map((part) => part(plan, set))}</fieldset>`;
  const lock = "Play has started, so the plan is locked but for its name and stages.";
  const ahead = !event.started && event.players.length > 1 && forecast(plan, desk);
  return html`
    ${event.started && html`<p class="caption">${lock}</p>`}
    <!-- A new key puts back what a refused change had typed over. -->
    <div class="sides" key=${state.local.refusals ?? 0}>
      <div class="list">${stages(event, plan, set)}${locked(format)}</div>
      <div class="list">${ahead && panel("The day", ahead)}${locked(scoring, refereeing)}</div>
      ${locked(houseRules)}
    </div>
    ${!event.started && link("Next: the tables", "#/tables", "go big")}`;
}
