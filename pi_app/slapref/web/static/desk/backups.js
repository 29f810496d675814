// Backups: the offer of the last good copy, and exporting, importing, reopening and deleting events.

import { ask } from "../client.js";
import * as ui from "../ui.js";
import { button, html } from "../ui.js";
import { current, post, remember, state } from "./state.js";

const when = (at) => ui.dateAndTime(at * 1000);

/** @returns {Desk.BackupsView | undefined} */
const backups = () => current("/api/backups");

// Lets a long path in a text wrap at its slashes.
const wrapping = (text) => text.split(/(?=[/\\])/).map((part) => [html`<wbr />`, part]);

const toPlay = (done) => done && location.assign("#/");

// Does it at once, unless it would leave an event in the middle of play.
/** @param {Desk.EventView} event */
function leaving({ started, over, plan }, yes, act) {
  if (!started || over) return act();
  const loss = "It is not over, and its tables will stop. It is kept, and you can reopen it here.";
  ask(`Leave ${plan.name}?`, loss, yes, act);
}

/** @param {Desk.EventView} event */
function importer(event) {
  const open = (file) =>
    leaving(event, "Import", async () => {
      remember({ importing: file.name });
      const done = await post(`/api/import?replace=${Boolean(state.local.replacing)}`, file);
      remember({ importing: "" });
      toPlay(done);
    });
  const { importing, replacing = false } = state.local;
  return [
    ui.filePicker("Carry on from an event file", "", open),
    ui.tick("Replace the event if it is here already", replacing, (replacing) =>
      remember({ replacing }),
    ),
    importing && html`<p role="status">Importing ${importing}…</p>`,
  ];
}

// What takes the place of every tab after the database was set aside, or else nothing.
/** @param {Desk.EventView} event */
export function recoveryPage(event) {
  const offer = backups()?.offer;
  if (!offer) return null;
  const { cause, copy, lacks } = offer;
  const decline = () => post("/api/backups/decline");
  const loss = "The desk will be empty, and the tables will stop and forget their results.";
  const restore = async () => toPlay(await post("/api/backups/restore"));
  const lacking = lacks.length
    ? html`<b>${copy ? "It lacks this" : "This is lost"}:</b>
        <ul class="lacks">${lacks.map((line) => html`<li>${line}</li>`)}</ul>
        ${copy && html`<small>The list is kept in Records, so that you can enter it again.</small>`}`
    : copy && html`<p>As far as the desk knows, it lacks no player and no result.</p>`;
  const offered = copy
    ? ui.panel(`The last good copy is of ${when(copy.at)}`, [
        html`<p>It holds ${copy.holds}.</p>`,
        lacking,
        ui.row(
          button("Restore this copy", restore, "go"),
          button("Start afresh", () =>
            ask("Go on without the copy?", loss, "Start afresh", decline),
          ),
        ),
      ])
    : ui.panel("There is no good copy", [lacking, ui.row(button("Start afresh", decline, "go"))]);
  return html`${ui.warning(wrapping(cause), "alert")}${offered}${ui.panel("Or use an export", importer(event))}`;
}

export function backupsWarning() {
  const trouble = backups()?.trouble;
  return trouble && ui.warning(wrapping(`No backup was made: ${trouble}`), "alert");
}

/** @param {Desk.EventView} event @param {Desk.StoredEvent} stored */
function eventLine(event, { id, name, at, state: stage }) {
  const named = (label) => ({ "aria-label": `${label} ${name}, ${when(at)}` });
  const reopen = async () => toPlay(await post(`/api/reopen?event=${id}`));
  const loss = "Its players, results and records go for good, from the backups too.";
  const remove = () =>
    ask(`Delete ${name}?`, loss, "Delete", () => post(`/api/delete?event=${id}`));
  return html`
    <li key=${id}>
      <p class="what">
        <b>${name}</b> <small>${id === event.id ? "This event" : when(at)}, ${stage}</small>
      </p>
      <div class="actions">
        ${id !== event.id && button("Reopen", () => leaving(event, "Reopen", reopen), "quiet", named("Reopen"))}
        ${ui.link("Export", `/api/export?event=${id}`, "quiet", { download: "", ...named("Export") })}
        ${button("Delete", remove, "quiet", named("Delete"))}
      </div>
    </li>`;
}

/** @param {Desk.EventView} event */
export function backupsPanel(event) {
  /** @type {Desk.StoredEvent[]} */
  const events = current("/api/stored") ?? [];
  const { last_at, folder } = backups() ?? {};
  const last = last_at ? `The last was made ${when(last_at)}, in ${folder}.` : "None is made yet.";
  return ui.panel("Backups", [
    html`<p>The desk copies itself after each round. <small>${wrapping(last)}</small></p>`,
    html`<p>An export is one file, from which another computer can carry on. It holds the PINs.</p>`,
    html`<ul class="people">${events.map((stored) => eventLine(event, stored))}</ul>`,
    importer(event),
  ]);
}
