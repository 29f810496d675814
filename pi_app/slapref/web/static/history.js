// Past matches, and how one went.

import { badge, COLOURS, placed } from "./art.js";
import { loaded, request } from "./client.js";
import { deleter } from "./home.js";
import { shortNames, withShortNames } from "./names.js";
import { remember, state } from "./state.js";
import {
  dateAndTime,
  empty,
  html,
  last,
  link,
  milliseconds,
  minutes,
  page,
  playerName,
  row,
} from "./ui.js";

const [WIDTH, HEIGHT, LEFT, RIGHT] = [320, 150, 28, 296];
const LISTED = 50; // as the server gives them
const OCCASIONS = { game: "", coached: "Coached", demo: "Demo", recording: "Recording" };

/** @param {Table.Heading} match */
function about({ number, game, started, occasion, missing }) {
  const mark = OCCASIONS[occasion] && html`<b class="occasion">${OCCASIONS[occasion]}</b> `;
  const lost = missing && html`<small class="lost"><b>Incomplete.</b> ${missing}</small>`;
  return html`<small>${mark}${game} · ${dateAndTime(started)} · Match ${number}</small>${lost}`;
}

/** @param {Table.Heading} match */
const title = (match) => html`
  <b>${match.winner ? [playerName(match.winner), " won"] : "No winner"}</b>
  <small>${shortNames(match.names).join(", ")}</small>
  ${about(match)}`;

/** @param {Table.Heading | Table.Unreadable} match */
function entry(match) {
  const { number } = match;
  const remove = async () => {
    await request(`/api/matches/${number}`, { method: "DELETE" });
    remember({ deleted: number });
  };
  return html`
    <li class="panel entry" key=${number}>
      <a href="#/matches/${number}">${"trouble" in match ? match.trouble : title(match)}</a>
      ${row(deleter(`match ${number}`, remove))}
    </li>`;
}

// A page of the matches that are numbered below `from`, or of the newest.
export function history(from = "") {
  const before = Number.parseInt(from, 10) || 0;
  /** @type {(Table.Heading | Table.Unreadable)[] | undefined} */
  const matches = loaded(`/api/matches?before=${before}`, state.local.deleted);
  const oldest = matches?.length === LISTED ? last(matches).number : 0;
  const ways = row(
    before > 0 && link("Newest", "#/matches"),
    oldest > 1 && link("Older", `#/matches/before/${oldest}`),
  );
  return page(`history ${before}`, "Past matches", [
    matches?.length === 0 && empty(`None ${before ? "older" : "yet"}.`),
    html`<ul class="sides entries">${matches?.map(entry)}</ul>`,
    ways,
  ]);
}

/** @param {Table.Summary} summary */
function chart({ hands, match: { pads, names } }) {
  const [lastTime, last] = hands[hands.length - 1];
  const end = Math.max(1, lastTime);
  const most = 10 * Math.ceil(Math.max(1, ...hands.flatMap(([, held]) => held)) / 10);
  const x = (t) => LEFT + (t / end) * (RIGHT - LEFT);
  const y = (held) => HEIGHT - (held / most) * (HEIGHT - 12);
  const level = (held) => html`
    <line class="lane" x1=${LEFT} x2=${RIGHT} y1=${y(held)} y2=${y(held)} />
    <text class="middle" x="12" y=${y(held) + 4}>${held}</text>`;
  const time = (t) => html`<text class="middle" x=${x(t)} y=${HEIGHT + 20}>${minutes(t)}</text>`;
  const curve = (pad, seat) => html`
    <polyline stroke=${COLOURS[pad]} points=${hands.map(([t, held]) => [x(t), y(held[seat])]).join(" ")} />
    ${placed(pad, x(lastTime), y(last[seat]), 18)}`;
  const atTheEnd = names.map((name, seat) => `${name} ${last[seat]}`).join(", ");
  const label = `Cards over time. At the end: ${atTheEnd}.`;
  return html`
    <svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT + 24}" role="img" aria-label=${label}>
      ${[0, most / 2, most].map(level)}
      ${[0, end / 2, end].map(time)}
      ${pads.map(curve)}
    </svg>`;
}

/** @param {Table.Summary} summary */
function scores({ match, players, faults, counts_cards }) {
  const time = (ms) => (ms === null ? "–" : milliseconds(ms));
  const figure = (what, value) => html`<div><dt>${what}</dt><dd>${value}</dd></div>`;
  const score = (it, seat) => html`
    <li>
      <div class="line">${badge(match.pads[seat])}<b>${playerName(match.names[seat])}</b></div>
      <dl>
        ${figure("Races won", it.races)}
        ${counts_cards && [figure(faults, it.faults), figure("Fastest", time(it.best_ms)), figure("Usual", time(it.usual_ms))]}
      </dl>
    </li>`;
  return html`<ul class="lines match-scores">${players.map(score)}</ul>`;
}

function files(path, number) {
  if (state.view?.event && state.view.match?.number === number)
    return html`<p class="caption">Its report and record are offered once the result is final.</p>`;
  return row(
    link("Report to print", `${path}/report`, "quiet", { download: "" }),
    link("Match record", `${path}/record`, "quiet", { download: "" }),
  );
}

export function summary(number) {
  const path = `/api/matches/${Number(number)}`;
  /** @type {Table.Summary | undefined} */
  const summary = loaded(path);
  const ways = row(link("Past matches", "#/matches"));
  if (!summary) return page("loading", "How it went", ways);
  const { match } = summary;
  const calls = withShortNames(summary.calls, match.names).map(
    ({ t, headline, rest, filmed, overruled }) => {
      const call = html`<b>${headline}</b> ${rest}`;
      const said = overruled ? html`<s>${call}</s> Overruled.` : call;
      const words = html`<small>${minutes(t)}</small><span>${said}</span>`;
      return filmed
        ? html`<li><a class="line" href="#/matches/${match.number}/${t}">${words}</a></li>`
        : html`<li><div class="line">${words}</div></li>`;
    },
  );
  const body = html`
    <p class="caption">${about(match)}</p>
    <div class="sides">
      <div class="list">
        <div class="panel">${scores(summary)}</div>
        ${summary.counts_cards && html`<div class="panel"><h2>Cards in hand</h2>${chart(summary)}</div>`}
        ${files(path, match.number)}
      </div>
      <div class="panel"><h2>Every call</h2><ol class="calls">${calls}</ol></div>
    </div>
    ${ways}`;
  return page("summary", match.winner ? [playerName(match.winner), " won"] : "How it went", body);
}
