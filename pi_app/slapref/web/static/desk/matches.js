// The rounds, and one match with its results by hand.

import * as ui from "../ui.js";
import { button, empty, field, html, input, link, submitted } from "../ui.js";
import { bracket, matchCard, ofRound, ordinal, placed, tiles, treeStart } from "./boards.js";
import { gameRecord } from "./game_records.js";
import { current, remember, send, state } from "./state.js";

const REASONS = ["From the signed slip", "Did not turn up", "Entered wrongly before"];

// A long event comes a round at a time.
/** @param {Desk.EventView} event @returns {Desk.EventView} */
const withRound = (event, round) =>
  ofRound(event, round).length ? event : (current(`/api/event?round=${round}`) ?? event);
let lastRound = 0;

/** @param {Desk.EventView} event */
export function roundsPage(event) {
  if (!event.started) return empty("The first round is paired when the event starts.");
  const tree = event.plan.system === "knockout" ? treeStart(event) : Infinity;
  const listed = event.rounds.slice(0, tree - 1).map((name, index) => [index + 1, name]);
  const round = Math.min(state.local.round ?? event.round, listed.length);
  lastRound = round;
  return html`
    ${round > 0 && ui.select("Round", listed, round, (value) => remember({ round: Number(value) }))}
    ${round > 0 && tiles(ofRound(withRound(event, round), round), matchCard, true)}
    ${tree < Infinity && bracket(event, true)}`;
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
    event.plan.system === "knockout" &&
    match.places.length > 0 &&
    match.round < event.rounds.length;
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

/** @param {Desk.EventView} event @param {Desk.EventMatchView} match */
function wholeMatch(event, match) {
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
  const move = (data) => send({ do: "move", match: number, table: data.get("table").trim() });
  const untilPlayed = html`
    <form class="line inline" onsubmit=${submitted(move)}>
      ${field("Move to table", input("table", { inputmode: "numeric" }))}
      <button>Move</button>
    </form>
    ${link("Its slip", `#/slips/${number}`)}`;
  const facts = html`
    <p>${match.places.length ? html`<b>${placed(match)}</b>` : players.join(", ")}</p>
    ${match.reason && html`<p>By hand: ${match.reason}</p>`}
    ${match.gone.length > 0 && html`<p>Withdrew: ${match.gone.join(", ")}</p>`}`;
  const title = `Match ${number}${match.table ? `, at table ${match.table}` : ""}`;
  return ui.panel(title, [facts, decide, playAgain, !match.places.length && untilPlayed]);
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
      ${wholeMatch(event, match)}
    </div>
    <datalist id="reasons">${REASONS.map((reason) => html`<option>${reason}</option>`)}</datalist>
    ${link("Back to play", "#/play", "big")}`;
}
