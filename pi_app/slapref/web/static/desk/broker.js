// How boxes reach the desk: this box as table 1, or several through the broker.

import { ask } from "../client.js";
import { button, field, form, html, input, panel, warning } from "../ui.js";
import { current, post, send } from "./state.js";

const JOIN = html`
  <p>
    At each box, run <code>slapref join CODE</code> with its code or ticket file,
    then <code>slapref play</code>.
  </p>`;

/** @param {Desk.BrokerView} broker */
function controls({ state, tables }) {
  const start = (data) => post(`/api/broker/start?tables=${Number(data.get("tables"))}`);
  const number = input("tables", {
    inputmode: "numeric",
    pattern: "[0-9]{1,3}",
    defaultValue: tables,
  });
  const starter = (label) => form("line inline", field("Boxes", number), label, start);
  const loss = "The boxes play on, but nothing reaches the desk until it starts again.";
  const stop = () => ask("Stop the broker?", loss, "Stop it", () => post("/api/broker/stop"));
  if (state === "elsewhere") return [html`<p>The broker is running from a terminal.</p>`, JOIN];
  if (state === "running") {
    const running = html`<p>The broker is running. It stops and starts with the desk.</p>`;
    return [running, JOIN, starter("Change"), button("Stop the broker", stop)];
  }
  return [
    state === "failed" && warning("the broker has stopped. Start it again.", "alert"),
    html`<p>Several boxes reach the desk through a broker on this computer.</p>`,
    starter("Start the broker"),
  ];
}

/** @param {Desk.ArbitersView} desk */
export function boxesPanel(desk) {
  const coded = desk.tables.some(({ code }) => code);
  /** @type {Desk.BrokerView | undefined} */
  const broker = current(`/api/broker?seen=${coded}-${Boolean(desk.trouble)}`);
  const isTable = html`<p>This box is a table. Run <code>slapref play</code> on it too.</p>`;
  const beTable = !coded && button("This box is table 1", () => send({ do: "be_table" }));
  return panel("Tables with a box", [
    desk.is_table ? isTable : beTable,
    broker?.notice && warning(broker.notice, "status"),
    broker && controls(broker),
  ]);
}
