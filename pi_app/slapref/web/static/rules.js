// The step of set-up in which the house rules are chosen.

import { cameraPanel } from "./aim.js";
import { badge } from "./art.js";
import { catalog, GAME_TITLES, gameCalled, nameOf, valuesOf, without } from "./catalog.js";
import { step } from "./home.js";
import { changePlayer } from "./seats.js";
import { choose, go, send } from "./state.js";
import { button, edited, field, html, panel, select, showing, textBox, tick } from "./ui.js";

const HEAD_STARTS = [0, 50, 100, 150, 200, 300, 400, 600, 800].map((ms) => [
  ms,
  ms ? `${ms} ms` : "None",
]);

const play = () => send({ do: "deal" });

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
function ownPatterns(game, rules) {
  const own = valuesOf(rules, "slap_on").join(", ").replace(/\//g, " on ");
  const patterns = (text) => text.split(",").map((one) => one.trim().replace(/\s+on\s+/gi, "/"));
  const change = (text) => setRule(rules, "slap_on", ...patterns(text));
  const more = { placeholder: game.taught ? "bacon on egg" : "6 on 9", maxlength: 200 };
  return textBox("Slaps of our own, top card first", own, change, more);
}

/** @param {Table.SetUpView} setUp @param {Table.GameOption} game */
function houseRules(setUp, game) {
  const { rules } = setUp.preferences;
  const switches = Object.entries(catalog.switches).map(([rule, label]) => {
    const [name, value] = rule.split("=");
    const offered = game.settings.includes(name) || rules.includes(rule);
    return offered && tick(label, rules.includes(rule), (on) => setRule(rules, name, on && value));
  });
  const choices = Object.entries(catalog.choices).map(([name, [label, usual]]) => {
    const [value = ""] = valuesOf(rules, name);
    const options = usual.some(([key]) => key === value) ? usual : [...usual, [value, value]];
    const change = (chosen) => setRule(rules, name, chosen);
    return game.settings.includes(name) && select(label, options, value, change);
  });
  return panel("House rules", [
    switches,
    rules.includes("shout=on") && loudness(setUp),
    choices,
    game.settings.includes("slap_on") && ownPatterns(game, rules),
  ]);
}

/** @param {Table.SetUpView} setUp */
export function rules(setUp) {
  const { rules, players, deck, set_up: beenSetUp } = setUp.preferences;
  const game = gameCalled(setUp.preferences.game);
  const chooseGame = (name) =>
    choose({ game: name, deck: gameCalled(name).taught === game.taught ? deck : "" });
  const headStarts = players.map(({ pad, name, head_start_ms }) => {
    const change = (ms) => changePlayer(players, pad, { head_start_ms: Number(ms) });
    return select([badge(pad), name], HEAD_STARTS, head_start_ms, change);
  });
  const fairness = panel("Head starts", [
    html`<p>A slap counts as this much earlier. Try 200 ms for a six-year-old.</p>`,
    headStarts,
  ]);
  if (setUp.preferences.camera === "none")
    return step("How shall we play?", [fairness, button("Play", play, "go big")]);
  const body = html`
    <div class="sides">
      <div class="list">
        <div class="panel">
          ${select("Game", GAME_TITLES, game.name, chooseGame)}
          ${game.settings.includes("slap_on") && presets(rules)}
        </div>
        ${game.pile_each && cameraPanel(setUp)}
        ${fairness}
      </div>
      ${houseRules(setUp, game)}
    </div>
    <div class="row">
      ${button("Practise", () => go("practice"), beenSetUp ? "big" : "go big")}
      ${button("Play", play, beenSetUp ? "go big" : "big")}
    </div>`;
  return step("How shall we play?", body);
}
