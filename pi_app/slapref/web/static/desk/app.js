import { client, pairingPage, start } from "../client.js";
import { html, page, warning } from "../ui.js";
import { backupsWarning, recoveryPage } from "./backups.js";
import { progress } from "./boards.js";
import { hallPage, seatingPage } from "./hall.js";
import { matchPage, roundsPage } from "./matches.js";
import { planPage } from "./plan.js";
import { playPage } from "./play.js";
import { playersPage } from "./players.js";
import { projector } from "./projector.js";
import { certificatesPage, standingsPage } from "./publish.js";
import { pastPage, recordsPage } from "./records.js";
import { enterPage, slipsPage } from "./slips.js";
import { current, refresh, state } from "./state.js";
import { tablesPage } from "./tables.js";
import { undoButton } from "./undo.js";

const TABS = {
  players: ["Players", playersPage],
  plan: ["Plan", planPage],
  tables: ["Tables", tablesPage],
  hall: ["Hall", hallPage],
  play: ["Play", playPage],
  rounds: ["Rounds", roundsPage],
  standings: ["Standings", standingsPage],
  records: ["Records", recordsPage],
};
const PAGES = {
  match: matchPage,
  slips: slipsPage,
  enter: enterPage,
  seating: seatingPage,
  certificates: certificatesPage,
  past: pastPage,
};

const TO_PAIR =
  "To run the event from here, give the PIN that is shown where the desk was started.";

function screen() {
  const { view } = state;
  const watching = location.pathname === "/watch";
  if (view && !view.paired && !watching)
    return pairingPage("slapref desk", TO_PAIR, "Scores and standings");
  /** @type {Desk.EventView | null} */
  const event = view && current(watching ? "/event" : "/api/event");
  if (!view || !event)
    return page("waiting", "slapref desk", html`<p class="lead">Looking for the desk…</p>`);
  let [, shown, argument] = location.hash.split("/");
  if (watching || !view.desk) return projector(event, view.event, shown);
  if (!Object.keys({ ...TABS, ...PAGES }).includes(shown))
    shown = event.started ? "play" : "players";
  const { disputes, trouble } = view.desk;
  const waiting = disputes.length;
  document.title = `${waiting ? `(${waiting}) ` : ""}slapref desk`;
  const tabs = Object.entries(TABS).map(
    ([name, [label]]) => html`
    <a href="#/${name}" aria-current=${name === shown ? "page" : null}>
      ${label}${name === "play" && waiting > 0 && html`<b class="alarm">${waiting}</b>`}
    </a>`,
  );
  const body = recoveryPage(event) ?? (PAGES[shown] ?? TABS[shown][1])(event, view.desk, argument);
  return html`
    <main class="list desk on-${shown}" key="${event.id}/${shown}/${argument}">
      <header>
        <h1 tabindex="-1">${event.plan.name}</h1>
        <p class="caption">${progress(event)}</p>
      </header>
      <nav>${tabs}</nav>
      <div class="list">${trouble && warning(trouble, "alert")}${backupsWarning()}</div>
      <div class="unprinted">${undoButton(view.desk)}</div>
      <div class="list">${body}</div>
    </main>`;
}

addEventListener("hashchange", () => {
  state.local = {};
  client.error = "";
});

/** @param {Desk.DeskLive} view */
function receive(view) {
  if (!client.online) {
    client.error = "";
    refresh();
  }
  state.view = view;
}

start("the desk", screen, receive);
