// Scores, standings and brackets, as both the arbiter and the hall see them.

import { count, empty, html, link, minutes } from "../ui.js";

const PHASES = {
  "pad-check": "Checking pads",
  deal: "Dealing",
  play: "Playing",
  paused: "Paused",
  over: "Over",
  waiting: "Take your seats",
  paper: "On a slip",
  silent: "Not heard",
};
const BRACKET_ROWS = 16;
export const SUDDEN_DEATH = "A draw that decides who goes through is settled by sudden death.";

/** @param {Desk.EventView} event */
export function progress(event) {
  if (!event.started) return `${count(event.players.length, "player")}, not started`;
  if (event.over) return "Finished";
  const { system, rounds } = event.plan;
  return event.rounds[event.round - 1] + (system !== "knockout" && rounds ? ` of ${rounds}` : "");
}

export const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

/** @param {Desk.EventGameView | Desk.EventMatchView | Desk.ResultView} result */
export const placed = ({ players, places }) =>
  places
    .map((place, seat) => `${players[seat] ?? `Seat ${seat + 1}`} ${ordinal(place)}`)
    .join(", ");

export const grid = (label, kind, headings, rows) => html`
  <div class="scrolls" tabindex="0" role="group" aria-label=${label}>
    <table class=${kind}>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>
        ${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
      </tbody>
    </table>
  </div>`;

/** @param {Desk.EventView} event */
export function champions({ champions }) {
  const title = champions.length > 1 ? "Joint champions" : "Champion";
  return champions.length > 0 && html`<p class="champion">${title}: ${champions.join(", ")}</p>`;
}

export const tiles = (items, tile, linked) =>
  html`<div class="list tiles">${items.map((item) => tile(item, linked))}</div>`;

/** @param {Desk.ScoreView} score */
export function scoreCard(score, linked) {
  const line = (name, seat) => html`
    <li>
      <span>${name}</span>
      ${score.points.some(Boolean) && html`<small>${score.points[seat]} pt</small>`}
      ${score.hands.length > 0 && html`<b>${score.hands[seat]}<span class="unseen"> cards</span></b>`}
    </li>`;
  const time = score.left_s === null ? "" : ` ${minutes(score.left_s)}`;
  return html`
    <${linked ? "a" : "div"} class="list tile ${score.phase}" href=${linked && `#/match/${score.match}`}>
      <div class="top"><b>Table ${score.table}</b><small>${PHASES[score.phase]}${time}</small></div>
      <ul>${score.players.map(line)}</ul>
      <small>${score.title}</small>
    <//>`;
}

/** @param {Desk.EventMatchView} match */
function status(match) {
  if (!match.players.length) return "";
  if (!match.places.length) return match.table ? `Table ${match.table}` : "Needs a table";
  if (match.players.length === 1) return "Bye";
  if (match.by_hand) return "By hand";
  return match.games.length ? "" : match.gone.length ? "Walkover" : "Bye";
}

/** @param {Desk.EventMatchView} match */
export function matchCard(match, linked) {
  const player = (name, seat) => html`
    <li class=${match.through.includes(name) || match.places[seat] === 1 ? "won" : ""}>
      <${match.gone.includes(name) ? "s" : "span"}>${name}<//>
      ${match.places.length > 1 && html`<b>${ordinal(match.places[seat])}</b>`}
    </li>`;
  /** @param {Desk.FeedView} feed */
  const feed = ({ name, match, place }) =>
    name
      ? html`<li><span>${name}</span></li>`
      : html`<li><small>${ordinal(place)} in match ${match}</small></li>`;
  const open = linked && match.players.length > 1;
  return html`
    <${open ? "a" : "div"} class="list tile" href=${open && `#/match/${match.number}`}>
      <div class="top"><small>Match ${match.number}</small><small>${status(match)}</small></div>
      <ul>${match.players.length ? match.players.map(player) : match.feeds.map(feed)}</ul>
    <//>`;
}

/** @param {Desk.EventView} event */
export const ofRound = (event, round) => event.matches.filter((match) => match.round === round);

// The first round that is small enough to draw as a tree.
/** @param {Desk.EventView} event */
export const treeStart = (event, rows = BRACKET_ROWS) =>
  1 + event.rounds.findIndex((_, index) => ofRound(event, index + 1).length <= rows);

/** @param {Desk.EventView} event */
export function bracket(event, linked, first = treeStart(event)) {
  const column = (name, index) => html`
    <section class="list">
      <h2>${name}</h2>
      <div class="branches">
        ${ofRound(event, first + index).map((match) => html`<div>${matchCard(match, linked)}</div>`)}
      </div>
    </section>`;
  // Only at tables of two does each match come from the pair beside it.
  const kind = event.plan.seats === 2 ? "pairs" : "";
  return html`
    <div class="scrolls bracket ${kind}" tabindex="0" role="group" aria-label="Bracket">
      ${event.rounds.slice(first - 1).map(column)}
    </div>`;
}

/** @param {Desk.EventView} event */
export function standings(event, rows = event.standings) {
  const knockout = event.plan.system === "knockout";
  /** @param {Desk.StandingView} row */
  const cells = (row) => [
    row.rank,
    html`<b>${row.name}</b><small> ${row.club}${row.withdrawn && " (withdrawn)"}</small>`,
    ...(knockout
      ? [event.rounds[row.reached - 1]]
      : [html`<b>${row.points}</b>`, row.played, ...row.tie_breaks]),
  ];
  const headings = knockout ? ["Reached"] : ["Points", "Played", ...event.tie_breaks];
  const tieBreaks = event.tie_breaks.join(", then ").toLowerCase();
  const scoring = `Points by place: ${event.plan.points.join(", ")}. Tie-breaks: ${tieBreaks}.`;
  return html`
    ${grid("Standings", "standings", ["Rank", "Player", ...headings], rows.map(cells))}
    <p class="caption">${knockout ? SUDDEN_DEATH : scoring}</p>`;
}

/** @param {Desk.EventView} event */
export const downloads = (event) => [
  link("Standings as CSV", `/api/standings.csv?event=${event.id}`),
  link("Results as CSV", `/api/results.csv?event=${event.id}`),
];

/** @param {Desk.EventView} event */
export function standingsPage(event) {
  if (!event.started) return empty("There are standings once the event has started.");
  return html`
    ${champions(event)}
    <div class="row">
      ${downloads(event)}
      ${link("Open the projector", "/watch", "", { target: "_blank" })}
    </div>
    ${standings(event)}`;
}
