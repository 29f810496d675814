// What the arbiter needs to defend a result: digests, the log, and past events.

import { request } from "../client.js";
import { dateAndTime, empty, field, form, html, input, link, panel, warning } from "../ui.js";
import { backupsPanel } from "./backups.js";
import { champions, downloads, placed, standings } from "./boards.js";
import { recordsPanel } from "./game_records.js";
import { current, logOf, remember, state } from "./state.js";

const NONE = html`<p>None yet.</p>`;
const when = (at) => dateAndTime(at * 1000);

/** @param {Desk.ResultView[]} all @param {Desk.ListedEvent[]} events */
function results(all, events = []) {
  const items = all.map((sent) => {
    const event = events.find(({ id }) => id === sent.event);
    const fate = sent.fate === "counted" ? "Counted" : `Not counted: ${sent.fate}`;
    return html`
      <li>
        <b>${[event?.name, `Table ${sent.table}`, sent.title].filter(Boolean).join(", ")}</b>
        <p>${placed(sent)}. ${fate}.</p>
        ${sent.digest && html`<small><code>${sent.digest}</code></small>`}
      </li>`;
  });
  return html`<ul class="list">${items}</ul>`;
}

function finder(events) {
  const find = async (data) => {
    const digest = encodeURIComponent(data.get("digest"));
    remember({ found: await request(`/api/find?digest=${digest}`) });
  };
  const { found } = state.local;
  const unknown = "no table sent that digest. The record is not one that this desk heard of.";
  return panel("Check a record", [
    form("line inline", field("Its digest, or the first 8 digits", input("digest")), "Find", find),
    found?.length === 0 && warning(unknown),
    found && results(found, events),
  ]);
}

/** @param {Desk.EventView} event */
function log(event) {
  const { notes = [], uncounted = [] } = logOf(event) ?? {};
  const line = ({ at, text }) => html`<li><small>${when(at)} </small>${text}</li>`;
  const lines = (some) => html`<ul class="list">${some.map(line)}</ul>`;
  const rulings = notes.filter(({ kind }) => kind !== "routine");
  const routine = notes.filter(({ kind }) => kind === "routine");
  const folded = html`
    <details><summary>Routine entries (${routine.length})</summary>${lines(routine)}</details>`;
  return [
    uncounted.length > 0 && panel("Results kept but not counted", results(uncounted)),
    panel("Rulings and changes", [
      rulings.length ? lines(rulings) : NONE,
      routine.length > 0 && folded,
    ]),
    recordsPanel(event),
  ];
}

/** @param {Desk.EventView} event */
export function recordsPage(event) {
  /** @type {Desk.ListedEvent[]} */
  const events = current("/api/events") ?? [];
  const past = events
    .filter(({ id }) => id !== event.id)
    .map(({ id, name, at }) => link(`${name}, ${when(at)}`, `#/past/${id}`));
  const pastPanel = panel("Past events", past.length ? past : NONE);
  return html`<div class="sides">${finder(events)}${pastPanel}</div>${log(event)}${backupsPanel(event)}`;
}

export function pastPage(_, __, id) {
  /** @type {Desk.EventView | undefined} */
  const event = current(`/api/event?event=${encodeURIComponent(id)}`);
  if (!event) return empty("Looking for that event…");
  return html`
    <h2>Past event: ${event.plan.name}</h2>
    ${champions(event)}
    <div class="row">${downloads(event)}</div>
    ${standings(event)}
    ${log(event)}`;
}
