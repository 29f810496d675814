// What other screens show of the players who have played before.

import { badge, crown } from "./art.js";
import { loaded, redraw } from "./client.js";
import { shortNames } from "./names.js";
import { choose, state } from "./state.js";
import { button, count, edited, field, html, last, panel, playerName } from "./ui.js";

export const isInPlay = () => state.view?.match?.phase === "play";
export const isSame = (one, other) => one.toLowerCase() === other.toLowerCase();

export const seatedPlayers = () => state.view?.paired?.set_up.preferences.players ?? [];

const askedAgain = new Map();

// Like `loaded`, for a route that counts the matches. It is asked again while some are `waiting`
// to be read, and when the game on the table ends or its result is corrected.
export function counted(path, version = "") {
  const { match } = state.view ?? {};
  const result = match?.phase === "over" ? last(Object.keys(match.calls)) : match?.phase;
  const { times = 0, after = null } = askedAgain.get(path) ?? {};
  const answer = loaded(path, [version, match?.number, result, times].join());
  if (answer?.waiting && answer !== after && !isInPlay()) {
    askedAgain.set(path, { times: times + 1, after: answer });
    redraw();
  }
  return answer;
}

/** @returns {Table.PlayerList | undefined} */
export const everyone = () => counted("/api/players");

// Those of the names who have never finished a game of this kind; none until that is known.
export function newTo(game, names) {
  const { players = [], waiting = 1 } = everyone() ?? {};
  const knows = (name) => players.some((it) => isSame(it.name, name) && it.knows.includes(game));
  return waiting ? [] : names.filter((name) => !knows(name));
}

// Changes the seat that `isTheirs` picks out, if there is one.
/** @param {(player: Table.Player) => boolean} isTheirs */
export function changeSeated(isTheirs, changes) {
  const players = seatedPlayers();
  if (players.some(isTheirs))
    choose({ players: players.map((it) => (isTheirs(it) ? { ...it, ...changes(it) } : it)) });
}

/** @param {Table.Player[]} seated @param {number} pad */
export function namePicker(seated, pad) {
  const isFree = ({ name }) => !seated.some((it) => it.pad !== pad && isSame(it.name, name));
  const known = everyone()?.players.filter((it) => isFree(it) && !/^Player \d$/.test(it.name));
  if (!known?.length) return null;
  const pick = (picked) => {
    const { name, say_as, head_start_ms } = known.find((it) => it.name === picked) ?? {};
    const isTheirs = (it) => it.pad === pad;
    if (name) changeSeated(isTheirs, () => ({ name, say_as, head_start_ms }));
  };
  const option = ({ name, head_start_ms: ms }) =>
    html`<option key=${name} value=${name}>${name}${ms > 0 && ` (head start ${ms} ms)`}</option>`;
  // Its key makes it afresh for each name, so that it goes back to its first line.
  const control = html`
    <select key=${seated.find((it) => it.pad === pad)?.name} onchange=${edited(pick)}>
      <option value="">Pick a name</option>${known.map(option)}
    </select>`;
  return field("Played before?", control);
}

/** @returns {Table.Tonight | undefined} */
function soFar() {
  const { players, game } = state.view?.paired?.set_up.preferences ?? {};
  if (!players) return undefined;
  // The server reads the seats from the referee, so it is asked once that has heard of a change.
  return counted("/api/players/tonight", [game, last(state.view?.paired?.receipts ?? [])].join());
}

/** @returns {Table.HeadStartOffer | undefined} */
function dueOffer() {
  const offer = soFar()?.offer;
  const isDue =
    offer && seatedPlayers().some((it) => it.name === offer.name && it.head_start_ms < offer.ms);
  return isDue ? offer : undefined;
}

/** @param {Table.HeadStartOffer} offer */
function accept({ name, ms }) {
  const isTheirs = (it) => it.name === name;
  const give = () => changeSeated(isTheirs, () => ({ head_start_ms: ms }));
  const short = shortNames(seatedPlayers().map((it) => it.name))[
    seatedPlayers().findIndex(isTheirs)
  ];
  return button(`Give ${short} a ${ms} ms head start`, give);
}

// Tonight's tally, and any head start that is due.
export function tonight() {
  const [tally, offer] = [soFar()?.tally ?? [], dueOffer()];
  const line = ({ name, wins, games }) => html`
    <li class="line">
      <span class="wide">${playerName(name, "one-line")}</span>
      <small>won <b>${wins}</b> of ${games}</small>
    </li>`;
  const why = ({ name, usual_ms, rival, rival_ms }) =>
    html`<p>${name} usually slaps in ${usual_ms} ms, and ${rival} in ${rival_ms} ms.</p>`;
  return [
    tally.length > 0 && panel("Tonight", html`<ul class="tonight">${tally.map(line)}</ul>`),
    offer && panel("A closer game?", [why(offer), accept(offer)]),
  ];
}

// The head starts of the next game, which show that an offer was taken.
function headStarts() {
  const seated = seatedPlayers();
  const short = shortNames(seated.map((it) => it.name));
  const given = seated.flatMap(({ head_start_ms: ms }, seat) =>
    ms ? [`${short[seat]} ${ms} ms`] : [],
  );
  return given.length > 0 && html`<p>Head start: ${given.join(", ")}</p>`;
}

// For the end of a game: what each player can be proud of, their wins tonight, and any head start.
/** @param {Table.MatchView} match */
export function afterGame(match, inControl) {
  /** @type {Table.Ending | undefined} */
  const ending = counted("/ending");
  const offer = inControl && dueOffer();
  const short = shortNames(match.players.map((it) => it.name));
  const line = ({ pad }, seat) => {
    const wins = ending?.wins_tonight[seat] ?? 0;
    const label = `${count(wins, "win")} tonight`;
    return html`
      <li key=${pad}>
        ${badge(pad)}
        <p><b>${short[seat]}</b> <span class="feat">${ending?.proud_of[seat]}</span></p>
        ${wins > 0 && html`<b class="wins" role="img" aria-label=${label}>${crown()}${wins}</b>`}
      </li>`;
  };
  const key =
    ending?.wins_tonight.some(Boolean) && html`<p class="key">${crown()} Wins tonight</p>`;
  return html`
    <section class="after-game" aria-label="To be proud of">
      <ul>${match.players.map(line)}</ul>
      <div class="notes">${key}${inControl && !offer && headStarts()}</div>
      ${offer && accept(offer)}
    </section>`;
}
