// What goes home: the standings, to publish or to print, and certificates.

import { button, count, empty, html, select, tick, warning } from "../ui.js";
import { champions, divisions, downloads, ordinal, standings } from "./boards.js";
import { current, logOf, remember, state } from "./state.js";

/** @type {Intl.DateTimeFormatOptions} */
const LONG_DATE = { year: "numeric", month: "long", day: "numeric" };
const WHO = [
  [3, "The first three"],
  [8, "The first eight"],
  [0, "Everyone who played"],
];

/** @param {Desk.EventView} event */
export function standingsPage(event) {
  if (!event.started) return empty("There are standings once the event has started.");
  const { fullNames = false } = state.local;
  const withheld = event.players.filter(({ consent }) => consent === false).length;
  return html`
    ${champions(event)}
    <div class="row">${downloads(event, fullNames)}${button("Print", () => print())}</div>
    <div class="unprinted">
      ${tick("Publish full names", fullNames, (fullNames) => remember({ fullNames }))}
      <small>
        The web page gives ${fullNames ? "full names" : "first names and initials"}.
        ${withheld > 0 && ` It does not name the ${count(withheld, "player")} without consent.`}
        ${" "}The CSV files and what you print name everyone in full.
      </small>
    </div>
    ${standings(event)}`;
}

/** @param {import("./boards.js").Part} part @param {Desk.StandingView} row */
function certificate(part, row, top, day) {
  const shared = part.standings.filter(({ rank }) => rank === row.rank).length > 1;
  const place = row.rank === 1 ? "Champion" : `${ordinal(row.rank)} place`;
  const award = shared ? `Joint ${place.toLowerCase()}` : place;
  return html`
    <section class="certificate">
      <img src="/static/icon.svg" alt="" />
      <p class="event">${part.plan.name}</p>
      <p>${part.division.name}</p>
      <h2>${row.name}</h2>
      <p>${row.club}</p>
      <p class="award">${row.rank <= Math.max(top, 3) ? award : "For taking part"}</p>
      <p>${day}</p>
      <p class="signed">Arbiter</p>
    </section>`;
}

/** @param {Desk.EventView} now */
export function certificatesPage(now, _, id = now.id) {
  /** @type {Desk.EventView | undefined} */
  const event = id === now.id ? now : current(`/api/event?event=${encodeURIComponent(id)}`);
  if (!event) return empty("Looking for that event…");
  const started = Math.min(...(logOf(event)?.notes ?? []).map(({ at }) => at));
  const day = started < Infinity && new Date(started * 1000).toLocaleDateString([], LONG_DATE);
  const { top = 3 } = state.local;
  const parts = divisions(event);
  const all = parts
    .filter(({ over }) => over)
    .flatMap((part) =>
      part.standings
        .filter(({ rank, played }) => played > 0 && (!top || rank <= top))
        .map((row) => certificate(part, row, top, day)),
    );
  return html`
    <div class="row awards">
      ${select("For", WHO, top, (top) => remember({ top: Number(top) }))}
      ${button(`Print ${count(all.length, "certificate")}`, () => print(), "go", { disabled: !all.length })}
    </div>
    ${!event.over && warning(`there are certificates once ${parts.length > 1 ? "a division" : "the event"} is over.`)}
    <div class="sheets">${all}</div>`;
}
