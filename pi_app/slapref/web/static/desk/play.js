// The arbiter's main screen: challenges first, then every table, then who is waiting.

import * as ui from "../ui.js";
import { button, count, html, link, row, warning } from "../ui.js";
import { champions, matchCard, scoreCard, tiles } from "./boards.js";
import { logOf, newEvent, send, state } from "./state.js";

/** @param {Desk.WaitingChallenge} challenge @param {Desk.ArbitersView} desk */
function challenge({ table, id, player, call, slaps }, desk) {
  const address = desk.tables.find((each) => each.table === table)?.address;
  const rule = (data, verdict) => {
    const upheld = verdict === "uphold";
    return send({ do: "rule", table, challenge: id, upheld, reason: data.get("reason") });
  };
  const newTab = { target: "_blank", rel: "noreferrer" };
  return html`
    <form class="panel challenge" key="${table}/${id}" onsubmit=${ui.submitted(rule)}>
      <h2>Table ${table}: ${player} challenges</h2>
      <p>The call was “${call}”</p>
      <ul>${slaps.map((slap) => html`<li>${slap}</li>`)}</ul>
      ${address && link("See the photo finish at the table", address, "", newTab)}
      ${ui.field("Reason", ui.input("reason", { maxlength: 300 }))}
      <!-- Enter presses the first button, and a ruling must be chosen. -->
      <button disabled hidden />
      <div class="row">
        <button class="go" value="uphold">Uphold</button>
        <button class="danger" value="reject">Reject</button>
      </div>
    </form>`;
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
function starter(event, desk) {
  const usable = desk.tables.filter(
    ({ table, heard }) => (heard || desk.paper.includes(table)) && !desk.closed.includes(table),
  );
  const { system, seats, games } = event.plan;
  const noTable = "no table is ready, so matches will wait for one. See Tables.";
  return html`
    <section class="panel">
      <h2>Ready?</h2>
      <p>
        ${count(event.players.length, "player")} and ${count(usable.length, "table")}.
        A ${system === "swiss" ? "Swiss" : system} event, with ${seats} at a table
        and ${count(games, "game")} in a match.
      </p>
      ${!usable.length && warning(noTable)}
      <small>Starting locks the plan and the seeds.</small>
      ${button("Start the event", () => send({ do: "start" }), "go big")}
    </section>`;
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
export function playPage(event, desk) {
  if (!event.started) return starter(event, desk);
  const waiting = event.matches.filter((m) => m.players.length && !m.places.length && !m.table);
  const troubles = desk.tables.flatMap(({ table, troubles }) =>
    troubles.map((trouble) => warning(`table ${table}: ${trouble}`)),
  );
  const uncounted = logOf(event)?.uncounted.length ?? 0;
  const setHold = (hold) => send({ do: "set_hold", hold });
  const pairRound = () => send({ do: "next_round" });
  const hold =
    event.plan.system !== "knockout" &&
    ui.tick("Wait for me before each round", event.hold, setHold);
  return html`
    <div class="sides">${desk.challenges.map((each) => challenge(each, desk))}</div>
    ${champions(event)}
    ${uncounted > 0 && link(`${count(uncounted, "result")} kept but not counted`, "#/records", "quiet")}
    ${troubles}
    ${event.over && row(link("See the standings", "#/standings"), button("New event", newEvent))}
    ${event.round_due && button(`Pair round ${event.rounds.length + 1}`, pairRound, "go big")}
    ${tiles(state.view?.event.scores ?? [], scoreCard, true)}
    ${waiting.length > 0 && html`<h2>Waiting for a table</h2>${tiles(waiting, matchCard, true)}`}
    ${!event.over && row(link("Slips to print", "#/slips"), hold)}`;
}
