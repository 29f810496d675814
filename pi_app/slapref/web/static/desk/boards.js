// Scores, standings and brackets, as both the arbiter and the hall see them.

import { count, html, link, minutes } from "../ui.js";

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

/** @typedef {Desk.EventView & {division: Desk.DivisionView}} Part */

// The event as each of its divisions sees it.
/** @param {Desk.EventView} event @returns {Part[]} */
export const divisions = (event) =>
  event.divisions.map((division) => {
    const { name, round, rounds, over, champions } = division;
    const matches = event.matches.filter((match) => match.division === name);
    const standings = event.standings.filter((row) => row.division === name);
    return { ...event, division, round, rounds, over, champions, matches, standings };
  });

// Joins those parts of a label that there are.
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

export const groupName = (group) => (group ? `Group ${group}` : "");

/** @param {Desk.EventView} event */
export function progress(event) {
  if (!event.started) return `${count(event.players.length, "player")}, not started`;
  if (event.over) return "Finished";
  /** @param {Desk.DivisionView} division */
  const reached = ({ name, over, stage, round, rounds, planned_rounds }) => {
    const of = stage !== "knockout" && planned_rounds ? ` of ${planned_rounds}` : "";
    return `${name && `${name}: `}${over ? "Finished" : (rounds[round - 1] ?? "Waiting") + of}`;
  };
  return dotted(...event.divisions.map(reached));
}

// A name that is set smaller the longer it is. It is never cut, or two might look the same.
export const whole = (name, tag = "span") =>
  html`<${tag} class="name ${name.length > 22 ? "longest" : name.length > 14 ? "long" : ""}">${name}<//>`;

export function ordinal(place) {
  const ending = Math.floor(place / 10) % 10 !== 1 && ["st", "nd", "rd"][(place % 10) - 1];
  return `${place}${ending || "th"}`;
}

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
export const champions = (event) =>
  event.divisions
    .filter(({ champions }) => champions.length)
    .map(({ name, champions }) => {
      const title = champions.length > 1 ? "Joint champions" : "Champion";
      return html`<p class="champion">${dotted(name, title)}: ${champions.join(", ")}</p>`;
    });

export const tiles = (items, tile, linked) =>
  html`<div class="list tiles ${items.length <= 6 ? "few" : ""}">${items.map((item) => tile(item, linked))}</div>`;

/** @param {Desk.ScoreView} score */
export function scoreCard(score, linked) {
  const line = (name, seat) => html`
    <li>
      ${whole(name)}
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
  if (match.void) return "Not played";
  if (!match.players.length) return "";
  if (!match.places.length) return match.table ? `Table ${match.table}` : "Needs a table";
  if (match.gone.length === match.players.length) return "Not played";
  return match.walkover ? "Walkover" : match.bye ? "Bye" : match.by_hand ? "By hand" : "";
}

/** @param {Desk.EventMatchView} match */
export function matchCard(match, linked) {
  const player = (name, seat) =>
    match.gone.includes(name)
      ? html`<li>${whole(name, "s")}<small>absent</small></li>`
      : html`
        <li class=${match.through.includes(name) || match.places[seat] === 1 ? "won" : ""}>
          ${whole(name)}
          ${match.places.length > 1 && html`<b>${ordinal(match.places[seat])}</b>`}
        </li>`;
  /** @param {Desk.FeedView} feed */
  const feed = ({ name, match, place }) =>
    html`<li>${name ? whole(name) : html`<small>${ordinal(place)} in match ${match}</small>`}</li>`;
  const open = linked && match.players.length > 1;
  const among = match.third_place
    ? match.round_name
    : dotted(match.division, groupName(match.group));
  return html`
    <${open ? "a" : "div"} class="list tile" href=${open && `#/match/${match.number}`}>
      <div class="top">
        <small>${dotted(`Match ${match.number}`, among)}</small><small>${status(match)}</small>
      </div>
      <ul>${match.players.length ? match.players.map(player) : match.feeds.map(feed)}</ul>
    <//>`;
}

/** @param {Desk.EventView} event */
export const ofRound = (event, round) => event.matches.filter((match) => match.round === round);

/** @param {Desk.EventView} part */
const branches = (part, round) =>
  ofRound(part, round).filter((match) => match.stage === "knockout" && !match.third_place);

// A division's first knockout round that is small enough to draw as a tree, or else 0.
/** @param {Desk.EventView} part */
export const treeStart = (part, rows = BRACKET_ROWS) =>
  1 +
  part.rounds
    .map((_, index) => branches(part, index + 1).length)
    .findIndex((length) => length > 0 && length <= rows);

/** @param {Desk.EventView} part */
export function bracket(part, linked, first = treeStart(part)) {
  const third = part.matches.find((match) => match.third_place);
  /** @param {Desk.EventMatchView} match */
  const branch = (match) => {
    const below = third && third.round === match.round && matchCard(third, linked);
    return html`<div class=${below ? "with-third" : ""}>${matchCard(match, linked)}${below}</div>`;
  };
  const column = (name, index) => html`
    <section class="list">
      <h2>${name}</h2>
      <div class="branches">
        ${branches(part, first + index).map(branch)}
      </div>
    </section>`;
  // Only at tables of two does each match come from the pair beside it.
  const kind = part.plan.seats === 2 ? "pairs" : "";
  const size = branches(part, first).length <= 4 ? "few" : "";
  const label = dotted(part.matches[0]?.division, "Bracket");
  return html`
    <div class="scrolls bracket ${kind} ${size}" tabindex="0" role="group" aria-label=${label}>
      ${part.rounds.slice(first - 1).map(column)}
    </div>`;
}

/** @param {Part} part */
export function standingsTable(part, rows = part.standings) {
  const scored = part.plan.system !== "knockout";
  const knockout = part.division.stage === "knockout";
  const grouped = part.standings.some(({ group }) => group);
  /** @param {Desk.StandingView} row */
  const cells = (row) => [
    row.rank,
    html`<div>${whole(row.name, "b")}<small> ${row.withdrawn && "(withdrawn) "}${row.club}</small></div>`,
    ...(knockout ? [row.reached_name] : []),
    ...(grouped ? [`${row.group} (${ordinal(row.group_rank)})`] : []),
    ...(scored ? [html`<b>${row.points}</b>`, row.played, ...row.tie_breaks] : []),
  ];
  const headings = [
    ...["Rank", "Player", knockout && "Reached", grouped && "Group"].filter(Boolean),
    ...(scored ? ["Points", "Played", ...part.tie_breaks] : []),
  ];
  const tieBreaks = part.tie_breaks.join(", then ").toLowerCase();
  const { cut, name } = part.division;
  const scoring = [
    `Points by place: ${part.plan.points.join(", ")}. Tie-breaks: ${tieBreaks}.`,
    cut > 0 &&
      (knockout ? ` The knockout ranks the top ${cut}.` : ` The top ${cut} go on to a knockout.`),
  ];
  return html`
    ${grid(dotted(name, "Standings"), "standings", headings, rows.map(cells))}
    <p class="caption">${scored ? scoring : SUDDEN_DEATH}</p>`;
}

/** @param {Desk.EventView} event */
export const standings = (event) =>
  divisions(event).map((part) => [
    part.division.name && html`<h2>${part.division.name}</h2>`,
    standingsTable(part),
  ]);

/** @param {Desk.EventView} event */
export const downloads = (event, fullNames = false) => [
  link("Publish as a web page", `/api/results.html?event=${event.id}&full_names=${fullNames}`),
  link("Standings as CSV", `/api/standings.csv?event=${event.id}`),
  link("Results as CSV", `/api/results.csv?event=${event.id}`),
  link("Certificates", `#/certificates/${event.id}`),
];
