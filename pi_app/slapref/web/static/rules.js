// The step of set-up in which the house rules are chosen.

import { cameraPanel } from "./aim.js";
import { badge } from "./art.js";
import { catalog, GAME_TITLES, gameCalled, nameOf, valuesOf, without } from "./catalog.js";
import { onward, step } from "./home.js";
import { ownPatterns, patternPicker } from "./own_patterns.js";
import { changePlayer } from "./seats.js";
import { choose, go, state } from "./state.js";
import {
  button,
  edited,
  field,
  html,
  panel,
  playerName,
  select,
  showing,
  tick,
  warning,
} from "./ui.js";

const HEAD_STARTS_MS = [0, 50, 100, 150, 200, 300, 400, 600, 800];
const MENDS = { seats: "Change the players", deck: "Choose the cards" };

// What would stop Play, with the way to the step that mends it.
/** @param {Table.SetUpView} setUp */
export function obstacle({ obstacle: it }) {
  if (!it) return null;
  const mend = it.step !== state.view?.stage && button(MENDS[it.step], () => go(it.step));
  return html`<div class="centred obstacle">${warning(it.text, "alert")}${mend}</div>`;
}

function setRule(rules, name, ...values) {
  const added = values.filter(Boolean).map((value) => `${name}=${value}`);
  choose({ rules: [...without(rules, [name]), ...added] });
}

/** @param {Table.SetUpView} setUp */
function loudness({ level_db, preferences }) {
  const meter = html`<meter min="-60" max="-6" value=${level_db ?? -60} />`;
  return html`
    ${field("Shout now: the bar should pass the knob", meter)}
    <input
      type="range" min="-60" max="-6" aria-label="How loud a shout is"
      ref=${showing(preferences.shout_db)}
      onchange=${edited((db) => choose({ shout_db: Number(db) }))}
    />`;
}

function presets(rules) {
  const young = catalog.young_children;
  const others = without(rules, young.map(nameOf));
  const preset = (label, pressed, rules) =>
    button(label, () => choose({ rules }), "", { "aria-pressed": pressed });
  const isSet = (rule) => rules.includes(rule);
  return html`
    <div class="row">
      ${preset("Usual rules", !young.some(isSet), others)}
      ${preset("Young children", young.every(isSet), [...others, ...young])}
    </div>`;
}

/** @param {Table.GameOption} game */
function choices(game, rules) {
  return Object.entries(catalog.choices).map(([name, [label, usual]]) => {
    const [value = ""] = valuesOf(rules, name);
    const options = usual.some(([key]) => key === value) ? usual : [...usual, [value, value]];
    const change = (chosen) => setRule(rules, name, chosen);
    return game.settings.includes(name) && select(label, options, value, change);
  });
}

/** @param {Table.SetUpView} setUp @param {Table.GameOption} game */
function houseRules(setUp, game) {
  const { rules } = setUp.preferences;
  const { switches: offered = [], left_out = [] } = setUp.rules ?? {};
  const switches = offered.map((rule) => {
    const [name, value] = rule.split("=");
    const change = (on) => setRule(rules, name, on && value);
    return html`<div key=${rule}>${tick(catalog.switches[rule], rules.includes(rule), change)}</div>`;
  });
  const leftOut = `Left out, as not for these cards or players: ${left_out.join("; ")}.`;
  return panel("House rules", [
    left_out.length > 0 && warning(leftOut),
    html`<div class="list switches">${switches}</div>`,
    rules.includes("shout=on") && loudness(setUp),
    game.settings.includes("slap_on") && ownPatterns(setUp),
  ]);
}

/** @param {Table.Player[]} players */
function headStarts(players) {
  const line = ({ pad, name, head_start_ms }) => {
    const times = [...new Set([...HEAD_STARTS_MS, head_start_ms])].sort((a, b) => a - b);
    const options = times.map((ms) => [ms, ms ? `${ms} ms` : "None"]);
    const change = (ms) => changePlayer(pad, { head_start_ms: Number(ms) });
    return html`<li key=${pad}>${select([badge(pad), playerName(name)], options, head_start_ms, change)}</li>`;
  };
  return panel("Head starts", [
    html`<p>A slap counts as this much earlier. Try 200 ms for a six-year-old.</p>`,
    html`<ul class="list head-starts">${players.map(line)}</ul>`,
  ]);
}

/** @param {Table.SetUpView} setUp */
export function rules(setUp) {
  if (state.local.pattern) return patternPicker(setUp);
  const { rules, players, camera, set_up: beenSetUp } = setUp.preferences;
  const game = gameCalled(setUp.preferences.game);
  const next = onward({ disabled: Boolean(setUp.obstacle) && !beenSetUp });
  if (camera === "none")
    return step("How shall we play?", [obstacle(setUp), headStarts(players), next]);
  const body = html`
    <div class="sides">
      <div class="list">
        <div class="panel">
          ${select("Game", GAME_TITLES, game.name, (game) => choose({ game }))}
          ${obstacle(setUp)}
          ${game.settings.includes("slap_on") && presets(rules)}
          ${choices(game, rules)}
        </div>
        ${game.pile_each && cameraPanel(setUp)}
      </div>
      ${houseRules(setUp, game)}
      ${headStarts(players)}
    </div>
    ${next}`;
  return step("How shall we play?", body);
}
