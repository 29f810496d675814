// The arbiter's main screen: challenges first, then every table, then who is waiting.

import { ask } from "../client.js";
import * as ui from "../ui.js";
import { button, count, html, link, row, warning } from "../ui.js";
import { champions, matchCard, scoreCard, tiles } from "./boards.js";
import { disputes } from "./disputes.js";
import { forecast } from "./forecast.js";
import { logOf, newEvent, send, state } from "./state.js";

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
function starter({ plan, players }, desk) {
  const here = players.filter((player) => player.here).length;
  const missing = here && players.length - here;
  const start = () => send({ do: "start" });
  const loss = `${count(missing, "player")} did not check in. One who comes later is a late entry.`;
  const confirm = () => ask(`Start with the ${here} who are here?`, loss, "Start", start);
  const who = here
    ? `${here} of ${players.length} here.`
    : "Nobody has checked in, so everyone on the list plays.";
  return html`
    <section class="panel">
      <h2>Ready?</h2>
      <p>
        ${players.length ? who : "No players yet."}
        ${` ${plan.seats} at a table, and ${count(plan.games, "game")} in a match.`}
      </p>
      ${forecast(plan, desk)}
      <small>Starting locks the seeds, and the plan but for its name and stages.</small>
      ${button("Start the event", missing ? confirm : start, "go big")}
    </section>`;
}

/** @param {Desk.DivisionView} division */
function tieAtCut({ name: division, tie_at_cut: tie }) {
  if (!tie) return null;
  const settle = (names, reason) => send({ do: "settle_cut", division, names, reason });
  const byLot = () => {
    const lots = tie.names.map((name) => ({ name, lot: Math.random() }));
    const names = lots.sort((a, b) => a.lot - b.lot).map(({ name }) => name);
    settle(names.slice(0, tie.places), "By lot, drawn by the desk");
  };
  const choice = (name) =>
    html`<label class="line switch"><input type="checkbox" name="name" value=${name} />${name}</label>`;
  const where = [division, tie.group && `group ${tie.group}`].filter(Boolean).join(", ");
  const save = ui.submitted((data) => settle(data.getAll("name"), data.get("reason")));
  return html`
    <form class="panel tie" key=${tie.names.join()} onsubmit=${save}>
      <h2>A tie at the cut${where && `: ${where}`}</h2>
      <p>No tie-break parts these players. Choose ${tie.places} to go through.</p>
      ${tie.names.map(choice)}
      ${ui.field("Reason, such as a play-off", ui.input("reason", { maxlength: 300 }))}
      ${row(html`<button class="go">Send them through</button>`, button("Draw lots", byLot))}
    </form>`;
}

/** @param {Desk.DivisionView} division */
const outdated = ({ name, cut_outdated }) =>
  cut_outdated &&
  warning(
    `${name ? `${name}: the` : "The"} knockout would now have other players. To draw it again, see Rounds.`,
  );

/** @param {Desk.DivisionView} division */
function pairer({ name, round_due, rounds, planned_rounds, cut }) {
  const next = rounds.length + 1;
  const known = !cut || next <= planned_rounds;
  const what = known
    ? `Pair round ${next}`
    : planned_rounds
      ? "Draw the knockout"
      : "Pair the next round";
  const pair = () => send({ do: "next_round", division: name });
  return round_due && button(name ? `${name}: ${what}` : what, pair, "go big");
}

/** @param {Desk.EventView} event */
function newEventButton({ over, plan }) {
  const unfinished = over ? "" : "It is not over, and its tables will stop. ";
  const loss = `${unfinished}It stays under Records, where you can reopen it.`;
  const confirm = () => ask(`Leave ${plan.name}?`, loss, "Begin a new event", newEvent);
  return button("New event", confirm, over ? "" : "quiet");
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
  const hold =
    event.plan.system !== "knockout" &&
    ui.tick("Wait for me before each round", event.hold, setHold);
  return html`
    ${disputes(desk)}
    ${event.divisions.map(tieAtCut)}
    ${event.divisions.map(outdated)}
    ${champions(event)}
    ${uncounted > 0 && link(`${count(uncounted, "result")} kept but not counted`, "#/records", "quiet")}
    ${troubles}
    ${event.over && row(link("See the standings", "#/standings"), newEventButton(event))}
    ${event.divisions.map(pairer)}
    ${tiles(state.view?.event.scores ?? [], scoreCard, true)}
    ${waiting.length > 0 && html`<h2>Waiting for a table</h2>${tiles(waiting, matchCard, true)}`}
    ${!event.over && row(link("Slips to print", "#/slips"), link("Enter slips", "#/enter"), hold, newEventButton(event))}`;
}
