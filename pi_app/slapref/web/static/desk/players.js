// The roster, late entries and withdrawals.

import { complain } from "../client.js";
import * as ui from "../ui.js";
import { button, html, submitted } from "../ui.js";
import { grid } from "./boards.js";
import { post, remember, send, state } from "./state.js";

const MOST_BYTES = 2000000;

/** @param {Desk.EventView} event */
function importer(event) {
  const open = async (file) => {
    const listed = ui.count(event.players.length, "player");
    if (file.size > MOST_BYTES) complain(`${file.name}: the limit is 2 MB. Save it as CSV.`);
    else if (!event.players.length || confirm(`Replace the ${listed} listed here?`))
      await post(`/api/roster?name=${encodeURIComponent(file.name)}`, file);
  };
  const needs =
    "It needs a Name column, or First name and Last name. Seed, Rating and Club are optional.";
  const picker = ui.filePicker("A CSV or xlsx file", ".csv,.tsv,.txt,.xlsx", open);
  return ui.panel("Import a roster", html`${picker}<small>${needs}</small>`);
}

/** @param {Desk.EventView} event */
function namesForm(event) {
  const add = (data) => send({ do: "add_names", names: data.get("names").split("\n") });
  const title = html`<h2>${event.started ? "Late entries" : "Or type names"}</h2>`;
  const names = ui.field(
    "Names, one on each line",
    html`<textarea name="names" rows="3" required />`,
  );
  return ui.form("panel", [title, names], "Add", add);
}

function renameForm(name) {
  const rename = async (data) =>
    (await send({ do: "rename", name, to: data.get("to") })) && remember({ renaming: null });
  return html`
    <form class="line inline" key=${name} onsubmit=${submitted(rename)}>
      ${ui.input("to", { ref: ui.showing(name), maxlength: 40, "aria-label": `New name for ${name}` })}
      <button class="go">Save</button>
    </form>`;
}

/** @param {Desk.EventView} event @param {Desk.Player} player */
function row(event, { name, club, seed, rating, withdrawn, late }, index) {
  const act = (label, onclick) =>
    button(label, onclick, "quiet", { "aria-label": `${label} ${name}` });
  const sure = () => !event.started || confirm(`Withdraw ${name}? They lose any unfinished match.`);
  const withdraw = () => sure() && send({ do: "withdraw", name });
  const notes = [
    club,
    seed && `seed ${seed}`,
    rating !== null && `rated ${rating}`,
    late && "late entry",
    withdrawn && "withdrawn",
  ];
  return [
    index + 1,
    state.local.renaming === name
      ? renameForm(name)
      : html`<${withdrawn ? "s" : "b"}>${name}<//><small> ${notes.filter(Boolean).join(", ")}</small>`,
    !event.over && [
      act("Rename", () => remember({ renaming: name })),
      withdrawn
        ? act("Bring back", () => send({ do: "bring_back", name }))
        : act(event.started ? "Withdraw" : "Remove", withdraw),
    ],
  ];
}

/** @param {Desk.EventView} event */
export function playersPage(event) {
  const rows = event.players.map((player, index) => row(event, player, index));
  const forms = html`<div class="sides">${!event.started && importer(event)}${namesForm(event)}</div>`;
  const roster = grid("Players", "players", ["No.", "Player", "Change"], rows);
  return html`
    ${!event.over && forms}
    ${rows.length ? roster : ui.empty("No players yet.")}
    ${!event.started && ui.link("Next: the plan", "#/plan", "go big")}`;
}
