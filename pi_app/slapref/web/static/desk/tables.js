// Which tables there are, how a box joins, and the officials' PINs.

import { complain } from "../client.js";
import { button, empty, html, link, textBox, tick, warning, words } from "../ui.js";
import { boxesPanel } from "./broker.js";
import { current, remember, send, state } from "./state.js";

function spelt(tables) {
  const ends = tables.filter((table) => !tables.includes(table + 1));
  const starts = tables.filter((table) => !tables.includes(table - 1));
  return starts.map((start, i) => (start === ends[i] ? start : `${start}-${ends[i]}`)).join(", ");
}

function setPaper(text, closed) {
  const paper = [];
  for (const word of words(text.replace(/\s*[-–]\s*/g, "-"))) {
    const [, from, to = from] = word.match(/^(\d{1,3})(?:-(\d{1,3}))?$/) ?? [];
    if (!(+from <= +to)) return complain(`${word} is no table. Write numbers, as in 3, 5-8.`);
    for (let table = +from; table <= +to; table++) paper.push(table);
  }
  send({ do: "set_tables", paper, closed });
}

// Players stand behind the arbiter, so secrets are shown only when asked for.
const secret = (text) => html`<code>${state.local.revealed ? text : "••••••"}</code>`;

/** @param {Desk.TableStatus} status @param {Desk.ArbitersView} desk */
function table({ table, heard, code, steward_pin, address, troubles }, { paper, closed }) {
  const onPaper = !heard && paper.includes(table);
  const others = closed.filter((other) => other !== table);
  const setOpen = (open) =>
    send({ do: "set_tables", paper, closed: open ? others : [...others, table] });
  return html`
    <li class="list tile ${heard ? "play" : onPaper ? "paper" : "silent"}" key=${table}>
      <div class="top">
        <b>Table ${table}</b>
        <small>${heard ? "Box heard" : onPaper ? "No box" : "Not heard"}</small>
      </div>
      ${troubles.map((trouble) => warning(trouble))}
      ${!onPaper && html`<p>Steward's PIN ${secret(steward_pin)}</p>`}
      ${code && !onPaper && html`<p>Code ${secret(code)}</p>`}
      <div class="line links">
        ${code && !onPaper && html`<a href="/api/tickets/${table}">Ticket file</a>`}
        ${address && html`<a href=${address} target="_blank" rel="noreferrer">Its page</a>`}
      </div>
      ${tick("Gets matches", !closed.includes(table), setOpen)}
    </li>`;
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
export function tablesPage(event, desk) {
  const { revealed } = state.local;
  const invitation = revealed && current("/api/pairing");
  /** @param {Table.Invitation} _ */
  const invite = ({ address, pin }) =>
    html`<p>To pair another browser, open ${address} and give ${secret(pin)}</p>`;
  const change = (text) => setPaper(text, desk.closed);
  const tables = html`<ul class="tiles">${desk.tables.map((each) => table(each, desk))}</ul>`;
  return html`
    <div class="sides">
      ${boxesPanel(desk)}
      <section class="panel">
        <h2>Tables with no box</h2>
        ${textBox("Their numbers, such as 3, 5-8", spelt(desk.paper), change, { maxlength: 300 })}
        <small>Each gets a printed slip, and you type its result in.</small>
      </section>
      <section class="panel">
        <h2>Officials</h2>
        <p>Arbiter's PIN, good at every table: ${secret(desk.arbiter_pin)}</p>
        ${invitation && invite(invitation)}
        ${button(`${revealed ? "Hide" : "Show"} PINs and codes`, () => remember({ revealed: !revealed }))}
      </section>
    </div>
    ${desk.tables.length ? tables : empty("No tables yet.")}
    ${!event.started && link("Next: the hall", "#/hall", "go big")}`;
}
