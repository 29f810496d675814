// The list of everyone who has played, and each one's page.

import { ask, forget, request } from "./client.js";
import {
  changeSeated,
  counted,
  everyone,
  isInPlay,
  isSame,
  seatedPlayers,
} from "./player_parts.js";
import {
  button,
  count,
  empty,
  field,
  form,
  html,
  input,
  last,
  link,
  page,
  panel,
  playerName,
  warning,
} from "./ui.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP] = [320, 120, 62, 290, 22];
const OUTCOMES = { won: "Won", played: "Played", unfinished: "Not finished" };
const DELETING = `Their page goes for good, and their name leaves the lists and the other players'
  pages. The past matches stay, with the name and any pictures in them, until you delete those too.`;

const address = (name) => `#/players/${encodeURIComponent(name)}`;
const matches = (number) => `${number} ${number === 1 ? "match" : "matches"}`;

const dayOf = (day) =>
  day
    ? new Date(`${day}T12:00`).toLocaleDateString([], { month: "short", day: "numeric" })
    : "No date";

function stillReading(waiting) {
  const when = isInPlay() ? "will be counted after this game" : "to go";
  const lead = isInPlay() ? "" : "Counting the past games: ";
  return waiting > 0 && warning(`${lead}${matches(waiting)} ${when}.`);
}

function list() {
  const { players, waiting = 0, unreadable = 0 } = everyone() ?? {};
  const entry = ({ name, games, wins }) => html`
    <li key=${name}>
      <a class="panel" href=${address(name)}>
        <b>${playerName(name)}</b><small>${count(games, "game")}, ${count(wins, "win")}</small>
      </a>
    </li>`;
  return page("players", "Everyone who has played", [
    stillReading(waiting),
    players?.length === 0 && !waiting && empty("Nobody yet. Play a game, and they will be here."),
    html`<ul class="groups people">${players?.map(entry)}</ul>`,
    unreadable > 0 && warning(`${matches(unreadable)} cannot be read. See Past matches.`),
    html`<p class="caption">Demos, recordings and coached games are not counted.</p>`,
  ]);
}

/** @param {Table.Trend} trend */
function chart({ game, by, points }) {
  const times = points.map((point) => point.usual_ms);
  const least = 100 * Math.floor(Math.min(...times) / 100);
  const most = Math.max(least + 100, 100 * Math.ceil(Math.max(...times) / 100));
  const x = (place) =>
    LEFT + (points.length > 1 ? place / (points.length - 1) : 0.5) * (RIGHT - LEFT);
  const y = (ms) => HEIGHT - ((ms - least) / (most - least)) * (HEIGHT - TOP);
  const level = (ms) => html`
    <line class="lane" x1=${LEFT} x2=${RIGHT} y1=${y(ms)} y2=${y(ms)} />
    <text x="0" y=${y(ms) + 4}>${ms} ms</text>`;
  const day = (place) =>
    html`<text class="middle" x=${x(place)} y=${HEIGHT + 20}>${dayOf(points[place].day)}</text>`;
  const label = points.map((point) => `${dayOf(point.day)}: ${point.usual_ms} ms`).join(", ");
  return panel(
    `Reaction time in ${game}`,
    html`
    <svg class="chart trend" viewBox="0 0 ${WIDTH} ${HEIGHT + 26}" role="img" aria-label=${label}>
      ${[least, most].map(level)}
      ${[...new Set([0, points.length - 1])].map(day)}
      <polyline points=${times.map((ms, place) => [x(place), y(ms)]).join(" ")} />
      ${times.map((ms, place) => html`<circle cx=${x(place)} cy=${y(ms)} r="4" />`)}
    </svg>
    <small>A dot for each ${by}; lower is quicker. The latest is ${last(times)} ms.</small>`,
  );
}

const matchLine = (number, left, right) => html`
  <li><a class="line" href="#/matches/${number}"><span class="wide">${left}</span><b>${right}</b></a></li>`;

/** @param {Table.Rivalry} rivalry */
const against = ({ name, games, won, lost }) => html`
  <li>
    <a class="line" href=${address(name)}>
      <span class="wide">
        <b>${playerName(name)}</b><br />
        <small>Won ${won}, and lost ${lost} to them,</small> <small>in ${count(games, "game")}</small>
      </span>
    </a>
  </li>`;

/** @param {Table.Career} career */
function figures({ player, races, unfinished, bests, trends, rivals, recent }) {
  const total = (number, what) => html`<li><b>${number}</b> ${what}</li>`;
  const best = ({ what, value, unit, match }) => matchLine(match, what, `${value} ${unit}`);
  const played = ({ number, game, day, outcome }) =>
    matchLine(number, html`${game} <small>${dayOf(day)}</small>`, OUTCOMES[outcome]);
  const lines = (title, items) =>
    items.length > 0 && panel(title, html`<ul class="lines">${items}</ul>`);
  return html`
    <ul class="panel totals">
      ${total(player.games, player.games === 1 ? "game" : "games")}
      ${total(player.wins, player.wins === 1 ? "win" : "wins")}
      ${total(races, races === 1 ? "race won" : "races won")}
    </ul>
    ${unfinished > 0 && html`<p class="caption">Races and times include ${count(unfinished, "unfinished game")}.</p>`}
    ${!recent.length && empty("Only coached games so far, and those are not counted.")}
    <div class="columns sides">
      ${lines("Personal bests", bests.map(best))}
      ${trends.map(chart)}
      ${lines("Against the others", rivals.map(against))}
      ${lines("Latest games", recent.map(played))}
    </div>`;
}

// Renames, merges or deletes a player, and has their seat follow. A seat that is left is blanked.
async function change(how, name, to = "") {
  const query = new URLSearchParams({ name, to });
  if (!(await request(`/api/players/${how}?${query}`, { method: "POST" }))) return false;
  const isTaken = seatedPlayers().some((it) => isSame(it.name, to) && !isSame(it.name, name));
  const blank = ({ pad }) => ({ name: `Player ${pad + 1}`, say_as: "", head_start_ms: 0 });
  changeSeated((it) => isSame(it.name, name), to && !isTaken ? () => ({ name: to }) : blank);
  location.hash = to ? address(to) : "#/players";
  forget();
  return true;
}

function changes(name) {
  const others = everyone()?.players.filter((it) => it.name !== name) ?? [];
  const rename = (data) => change("rename", name, data.get("to").trim());
  const merge = (data) => {
    const to = data.get("to");
    const loss = `All of ${name}'s games become ${to}'s. They cannot be parted again.`;
    ask("Merge the two?", loss, "Merge for good", () => change("merge", name, to));
  };
  const remove = () =>
    ask(`Delete ${name}?`, DELETING, "Delete for good", () => change("delete", name));
  const names = html`
    <select name="to" required>
      <option value="">Pick a name</option>
      ${others.map((it) => html`<option key=${it.name} value=${it.name}>${it.name}</option>`)}
    </select>`;
  return page(
    `change ${name}`,
    playerName(name),
    html`
    <div class="sides">
      ${form("panel", field("Mend the name to", input("to", { maxlength: 40, defaultValue: name })), "Rename", rename)}
      ${others.length > 0 && form("panel", field("This is the same person as", names), "Merge", merge)}
      <div class="panel"><p>${DELETING}</p>${button("Delete this player", remove, "danger")}</div>
    </div>
    <p class="caption">Past matches always keep the names that they were played under.</p>`,
  );
}

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

// Takes the parts of the address after #/players.
export function playersPage(part = "", action = "") {
  if (!part) return list();
  const name = decoded(part);
  const path = `/api/players/page?${new URLSearchParams({ name })}`;
  /** @type {Table.PlayerPage | undefined} */
  const answer = counted(path);
  const { career, waiting = 0 } = answer ?? {};
  if (career && action === "change") return changes(career.player.name);
  return page(`player ${name}`, playerName(career?.player.name ?? name), [
    stillReading(waiting),
    career && figures(career),
    answer && !career && !waiting && empty("Nobody has this name now."),
    html`<div class="row">
      ${link("Everyone", "#/players")}
      ${career && link("Rename, merge or delete", `${address(name)}/change`)}
    </div>`,
  ]);
}
