// Slips to print, for tables with no box.

import { valuesOf } from "../catalog.js";
import { button, empty, html, tick } from "../ui.js";
import { remember, state } from "./state.js";

/** @param {Desk.EventView} event @param {Desk.EventMatchView} match */
function slip(event, match) {
  const due = match.games.filter(({ places }) => !places.length);
  const seconds = Number(valuesOf(event.plan.rules, "limit_s")[0]);
  const seat = (place) => html`<td>${place >= 0 && html`<small>seat ${place + 1}</small>`}</td>`;
  const row = (name) =>
    html`<tr><th>${name}</th>${due.map((game) => seat(game.players.indexOf(name)))}<td /></tr>`;
  return html`
    <section class="list slip">
      <h2>
        Table ${match.table || "____"} · Match ${match.number} · ${event.rounds[match.round - 1]}
      </h2>
      <p>
        ${event.plan.name}. Seat 1 leads.
        ${seconds > 0 && ` Each game lasts ${+(seconds / 60).toFixed(1)} minutes at most.`}
      </p>
      <table>
        <tr>
          <th>Player</th>
          ${due.map(({ name }) => html`<th>Place in ${name}</th>`)}
          <th>Signed</th>
        </tr>
        ${match.players.filter((name) => !match.gone.includes(name)).map(row)}
      </table>
      <small>Write 1 for first. Give a draw equal places. Bring this slip to the desk.</small>
    </section>`;
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
export function slipsPage(event, desk, number) {
  const boxed = desk.tables.filter(({ heard }) => heard).map(({ table }) => table);
  const { waiting = false } = state.local;
  /** @param {Desk.EventMatchView} match */
  const wanted = (match) => {
    if (number) return match.number === Number(number);
    return match.table ? !boxed.includes(match.table) : waiting;
  };
  const due = event.matches.filter((m) => m.players.length && !m.places.length && wanted(m));
  const slips = html`<div>${due.map((match) => slip(event, match))}</div>`;
  return html`
    <div class="row">
      ${button("Print", () => print(), "go", { disabled: !due.length })}
      ${!number && tick("Also matches that wait for a table", waiting, (waiting) => remember({ waiting }))}
    </div>
    ${due.length ? slips : empty("No table needs a slip just now.")}`;
}
