// The rounds, and one match with its results by hand.

import { ask } from "../client.js";
import * as ui from "../ui.js";
import { button, empty, field, html, input, link, submitted } from "../ui.js";
import {
  bracket,
  divisions,
  matchCard,
  ofRound,
  ordinal,
  placed,
  tiles,
  treeStart,
} from "./boards.js";
import { gameRecord } from "./game_records.js";
import { current, remember, send, state } from "./state.js";

const REASONS = ["From the signed slip", "Conceded", "Entered wrongly before"];

// A long event comes a round at a time.
/** @param {Desk.EventView} event @returns {Desk.EventView} */
const withRound = (event, round) =>
  ofRound(event, round).length ? event : (current(`/api/event?round=${round}`) ?? event);
let lastRound = 0;

const pick = (label, name, options) =>
  field(
    label,
    html`
      <select name=${name} required>
        <option value="">Choose</option>
        ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
      </select>`,
  );

const swapper = (what, options, swap) =>
  options.length > 1 &&
  ui.form(
    "panel",
    [pick(`One ${what}`, "first", options), pick(`The other ${what}`, "second", options)],
    `Swap the ${what}s`,
    (data) => swap(data.get("first"), data.get("second")),
  );

/** @param {Desk.EventView} event @param {import("./boards.js").Part} part */
function pairingChanges(event, { matches, round, division, plan }) {
  const unbegun = matches.filter((m) => !m.begun && (m.round >= round || !m.places.length));
  const names = [...new Set(unbegun.flatMap((match) => match.players))].sort();
  const tables = event.matches
    .filter((match) => match.table && !match.begun && !match.places.length)
    .sort((a, b) => a.table - b.table)
    .map(({ table, players }) => [table, `${table}: ${players.join(", ")}`]);
  const knockout = division.stage === "knockout";
  const latest = matches.filter((m) =>
    knockout ? m.stage === "knockout" : m.round === division.rounds.length,
  );
  const label = knockout ? "Draw the knockout again" : "Pair the round again";
  const loss =
    "It follows the players and results as they are now. Swaps are lost, and printed slips no longer hold.";
  const again = () =>
    ask(`${label}?`, loss, label, () => send({ do: "pair_again", division: division.name }));
  const players = names.map((name) => [name, name]);
  return (
    !division.over &&
    unbegun.length > 0 &&
    html`
      <details>
        <summary>Change pairings that have not begun</summary>
        <div class="sides">
          ${swapper("player", players, (first, second) => send({ do: "swap_players", first, second }))}
          ${swapper("table", tables, (first, second) => send({ do: "swap_tables", first, second }))}
        </div>
        ${plan.system !== "knockout" && !latest.some((match) => match.begun) && button(label, again)}
      </details>`
  );
}

/** @param {Desk.EventView} event */
export function roundsPage(event) {
  if (!event.started) return empty("The first round is paired when the event starts.");
  const parts = divisions(event);
  const index = Math.min(state.local.division ?? 0, parts.length - 1);
  const part = parts[index];
  const tree = treeStart(part);
  const listed = part.rounds.slice(0, tree ? tree - 1 : undefined).map((name, n) => [n + 1, name]);
  const round = Math.min(state.local.round ?? part.round, listed.length);
  lastRound = round;
  const named = parts.map(({ division }, index) => [index, division.name || "No division"]);
  const setDivision = (value) => remember({ division: Number(value), round: null });
  const ofDivision = () => ofRound(divisions(withRound(event, round))[index], round);
  return html`
    ${parts.length > 1 && ui.select("Division", named, index, setDivision)}
    <div key=${index}>${pairingChanges(event, part)}</div>
    ${tree > 0 && round > 0 && part.round >= tree && bracket(part, true)}
    ${round > 0 && ui.select("Round", listed, round, (value) => remember({ round: Number(value) }))}
    ${round > 0 && tiles(ofDivision(), matchCard, true)}
    ${tree > 0 && !(round > 0 && part.round >= tree) && bracket(part, true)}`;
}

// The form for a result by hand. `save` gets its places, reason and whether to replay.
/** @param {Desk.EventView} event @param {Desk.EventMatchView} match */
function ruling(event, match, { key, title = "", players, label, save, usual = "" }) {
  const act = async (data) => {
    const places = data.getAll("place").map(Number);
    const done = await save(places, { reason: data.get("reason"), replay: data.has("replay") });
    if (done) remember({ open: null });
    return done;
  };
  const placeField = (name) => html`
    <label class="line place">
      <span class="wide">${name}</span>
      <select name="place" required>
        <option value="">Place</option>
        ${players.map((_, place) => html`<option value=${place + 1}>${ordinal(place + 1)}</option>`)}
      </select>
    </label>`;
  const feedsOn =
    match.places.length > 0 &&
    event.matches.some(({ feeds }) => feeds.some((feed) => feed.match === match.number));
  const replay = html`
    <label class="line switch">
      <input type="checkbox" name="replay" />
      Play later matches again, if this changes who is in them
    </label>`;
  return html`
    <form class="list" key=${[key, ...players].join()} onsubmit=${submitted(act)}>
      ${title && html`<p>${title}</p>`}
      ${players.map(placeField)}
      ${field("Reason", input("reason", { maxlength: 300, list: "reasons", ref: ui.showing(usual) }))}
      ${feedsOn && replay}
      <button class="go">${label}</button>
    </form>`;
}

const opener = (label, key) => button(label, () => remember({ open: key }));

/** @param {Desk.EventView} event @param {Desk.EventMatchView} match @param {Desk.EventGameView} game */
function gamePanel(event, match, game, onPaper) {
  const { id = "", hands = [] } = game;
  const played = game.places.length > 0;
  const isNext = game === match.games.find(({ places }) => !places.length);
  const { open } = state.local;
  const byHand =
    open === id || (!open && isNext)
      ? ruling(event, match, {
          key: id,
          players: game.players,
          label: "Save the result",
          usual: onPaper && !played ? REASONS[0] : "",
          save: (places, why) => send({ do: "enter", game: id, places, ...why }),
        })
      : opener(played ? "Overrule" : "Enter by hand", id);
  const body = html`
    <p>${played ? html`<b>${placed(game)}</b>` : `Seats: ${game.players.join(", ")}`}</p>
    ${hands.length > 0 && html`<small>Cards at the box: ${hands.join(", ")}</small>`}
    ${game.reason && html`<p>By hand: ${game.reason}</p>`}
    ${game.digest && html`<small>Digest <code>${game.digest}</code></small>`}
    ${played && gameRecord(event, id)}`;
  return ui.panel(game.title, [body, !match.by_hand && byHand]);
}

/** @param {Desk.EventMatchView} match */
function absences({ number, players, gone }) {
  const choice = (name) =>
    html`<label class="line switch"><input type="checkbox" name="name" value=${name} />${name}</label>`;
  const mark = async (data) =>
    (await send({ do: "absent", match: number, names: data.getAll("name") })) &&
    remember({ open: null });
  const fields = [
    html`<p>Who did not come? They score nothing in this match, and stay in the event.</p>`,
    players.filter((name) => !gone.includes(name)).map(choice),
  ];
  return state.local.open === "absent"
    ? ui.form("list", fields, "Mark as absent", mark)
    : opener("Somebody did not come", "absent");
}

/** @param {Desk.ArbitersView} desk */
function move(desk, match, text) {
  const table = text.trim();
  const go = () => send({ do: "move", match, table });
  const isKnown = desk.tables.some((each) => each.table === Number(table));
  if (!/^\d+$/.test(table) || (isKnown && !desk.closed.includes(Number(table)))) return go();
  const why = isKnown ? "It is set to get no matches." : "The desk knows of no such table.";
  return ask(`Move the match to table ${table}?`, why, "Move it anyway", go);
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk @param {Desk.EventMatchView} match */
function wholeMatch(event, desk, match) {
  const { number, players } = match;
  const part = (form) =>
    state.local.open === form.key ? ruling(event, match, form) : opener(form.label, form.key);
  const decide = part({
    key: "decide",
    label: "Decide the whole match",
    title: "Games not yet played are called off.",
    players,
    save: (places, why) => send({ do: "decide", match: number, places, ...why }),
  });
  const playAgain = part({
    key: "play_again",
    label: "Play it again",
    title: "Its results will no longer count.",
    players: [],
    save: (_, why) => send({ do: "play_again", match: number, ...why }),
  });
  const untilPlayed = html`
    <form class="line inline" onsubmit=${submitted((data) => move(desk, number, data.get("table")))}>
      ${field("Move to table", input("table", { inputmode: "numeric" }))}
      <button>Move</button>
    </form>
    ${link("Its slip", `#/slips/${number}`)}`;
  const present = players.filter((name) => !match.gone.includes(name));
  const mayBeAbsent = present.length > 0 && (!match.places.length || match.walkover);
  const facts = html`
    <p>${match.places.length && !match.walkover ? html`<b>${placed(match)}</b>` : players.join(", ")}</p>
    ${match.walkover && html`<p><b>${present.length ? `Walkover for ${present.join(", ")}` : "Nobody came"}</b></p>`}
    ${match.reason && html`<p>By hand: ${match.reason}</p>`}
    ${match.gone.length > 0 && html`<p>Absent: ${match.gone.join(", ")}</p>`}`;
  const title = `Match ${number}${match.table ? `, at table ${match.table}` : ""}`;
  return ui.panel(title, [
    facts,
    mayBeAbsent && absences(match),
    decide,
    playAgain,
    !match.places.length && untilPlayed,
  ]);
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
export function matchPage(event, desk, number) {
  /** @param {Desk.EventView} event */
  const find = ({ matches }) => matches.find((match) => match.number === Number(number));
  const match = find(event) ?? find(withRound(event, lastRound));
  if (!match?.players.length) return empty("That match has no players yet.");
  return html`
    <div class="sides">
      <div class="list">
        ${match.games.map((game) => gamePanel(event, match, game, desk.paper.includes(match.table)))}
        ${!match.games.length && empty("No game was played.")}
      </div>
      ${wholeMatch(event, desk, match)}
    </div>
    <datalist id="reasons">${REASONS.map((reason) => html`<option>${reason}</option>`)}</datalist>
    ${link("Back to play", "#/play", "big")}`;
}
