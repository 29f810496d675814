// Past matches, and how one went.

import { badge, COLOURS, placed } from "./art.js";
import { loaded, request } from "./client.js";
import { deleter } from "./home.js";
import { remember, state } from "./state.js";
import { button, dateAndTime, html, last, link, milliseconds, minutes, page, row } from "./ui.js";

const [WIDTH, HEIGHT, LEFT, RIGHT] = [360, 170, 28, 336];

/** @param {Table.Heading} match */
const title = ({ winner, names, started }) => html`
  <b>${winner ? `${winner} won` : "No winner"}</b>
  <small>${names.join(", ")} · ${dateAndTime(started)}</small>`;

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
      ${row(deleter(number, remove))}
    </li>`;
}

const LISTED = 50; // as the server gives them

export function history() {
  const { before = 0, deleted } = state.local;
  /** @type {(Table.Heading | Table.Unreadable)[] | undefined} */
  const matches = loaded(`/api/matches?before=${before}`, deleted);
  const none =
    matches?.length === 0 && html`<li class="empty">None ${before ? "older" : "yet"}.</li>`;
  const from = (label, before) => button(label, () => remember({ before }));
  const body = html`
    <ul class="list">${matches?.map(entry)}${none}</ul>
    ${row(
      before > 0 && from("Newest", 0),
      matches?.length === LISTED && from("Older", last(matches).number),
      link("Back", "#"),
    )}`;
  return page(`history ${before}`, "Past matches", body);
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
  const headings = ["Player", "Races won", ...(counts_cards ? [faults, "Fastest", "Usual"] : [])];
  const more = (it) => [it.faults, time(it.best_ms), time(it.usual_ms)];
  const rows = players.map(
    (player, seat) => html`
      <tr>
        <th scope="row">${badge(match.pads[seat])}${match.names[seat]}</th>
        <td>${player.races}</td>
        ${counts_cards && more(player).map((value) => html`<td>${value}</td>`)}
      </tr>`,
  );
  return html`
    <table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table>`;
}

export function summary(number) {
  const path = `/api/matches/${Number(number)}`;
  /** @type {Table.Summary | undefined} */
  const summary = loaded(path);
  const ways = row(link("Past matches", "#/matches"), link("Back to the table", "#", "go"));
  if (!summary) return page("loading", "How it went", ways);
  const { match } = summary;
  const calls = summary.calls.map(({ t, headline, rest, filmed, overruled }) => {
    const call = html`<b>${headline}</b> ${rest}`;
    const said = overruled ? html`<s>${call}</s> Overruled.` : call;
    const words = html`<small>${minutes(t)}</small><span>${said}</span>`;
    return filmed
      ? html`<li><a class="line" href="#/matches/${match.number}/${t}">${words}</a></li>`
      : html`<li><div class="line">${words}</div></li>`;
  });
  const body = html`
    <div class="sides">
      <div class="list">
        <div class="panel">${scores(summary)}</div>
        ${summary.counts_cards && html`<div class="panel"><h2>Cards in hand</h2>${chart(summary)}</div>`}
        <div class="row">
          ${link("Report to print", `${path}/report`, "quiet", { download: "" })}
          ${link("Match record", `${path}/record`, "quiet", { download: "" })}
        </div>
      </div>
      <div class="panel"><h2>Every call</h2><ol class="calls">${calls}</ol></div>
    </div>
    ${ways}`;
  return page("summary", match.winner ? `${match.winner} won` : "How it went", body);
}
