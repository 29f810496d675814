// Slips for tables with no box: to print, and to enter in one grid when they come back.

import { complain } from "../client.js";
import { button, empty, html, link, submitted, tick } from "../ui.js";
import { dotted, groupName } from "./boards.js";
import { current, remember, send, state } from "./state.js";

const NO_SLIPS = "No table needs a slip just now.";

/** @param {Desk.EventMatchView} match */
const dueGames = (match) => match.games.filter(({ places }) => !places.length);
/** @param {Desk.EventMatchView} match */
const present = (match) => match.players.filter((name) => !match.gone.includes(name));
/** @param {Desk.EventMatchView} match */
const round = (match) => dotted(match.division, groupName(match.group), match.round_name);

// The matches that are on slips. Both pages keep this order, which no change of table upsets.
/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
function onSlips(event, desk, number = "") {
  const boxed = desk.tables.filter(({ heard }) => heard).map(({ table }) => table);
  /** @param {Desk.EventMatchView} match */
  const wanted = (match) => {
    if (number) return match.number === Number(number);
    return match.table ? !boxed.includes(match.table) : state.local.waiting;
  };
  return event.matches
    .filter((match) => match.players.length && !match.places.length && wanted(match))
    .sort((a, b) => a.number - b.number);
}

const alsoWaiting = () =>
  tick("Also matches that wait for a table", state.local.waiting ?? false, (waiting) =>
    remember({ waiting }),
  );

/** @param {Desk.EventView} event @param {Desk.EventMatchView} match @param {Desk.SlipRules[]} all */
function slip(event, match, all) {
  const due = dueGames(match);
  const seat = (place) => html`<td>${place >= 0 && html`<small>seat ${place + 1}</small>`}</td>`;
  const row = (name) =>
    html`<tr><th>${name}</th>${due.map((game) => seat(game.players.indexOf(name)))}<td /></tr>`;
  const rules = all.find(({ players }) => players === due[0]?.players.length);
  return html`
    <section class="list slip">
      <h2>Table ${match.table || "____"} · Match ${match.number} · ${round(match)}</h2>
      ${
        rules &&
        html`
        <p>
          <b>${rules.game}. </b>${rules.deal.join(" ")} Seat 1 leads. ${rules.ending}
          ${rules.house_rules.length > 0 && html`<b> House rules: </b>${rules.house_rules.join(" ")}`}
        </p>`
      }
      <table>
        <tr>
          <th>Player</th>
          ${due.map(({ name }) => html`<th>Place in ${name}</th>`)}
          <th>Signed</th>
        </tr>
        ${present(match).map(row)}
      </table>
      <small>
        Write 1 for first, equal places for a draw, and 0 for a player who did not come. Bring this
        slip to the desk. ${event.plan.name}
      </small>
    </section>`;
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
export function slipsPage(event, desk, number) {
  const due = onSlips(event, desk, number);
  /** @type {Desk.SlipRules[] | undefined} */
  const rules = current("/api/slip-rules");
  const slips = html`<div class="sheets">${rules && due.map((match) => slip(event, match, rules))}</div>`;
  return html`
    <div class="row">
      ${button("Print", () => print(), "go", { disabled: !due.length || !rules })}
      ${link("Enter slips", "#/enter")}
      ${!number && alsoWaiting()}
    </div>
    ${due.length ? slips : empty(NO_SLIPS)}`;
}

// What was typed for a match, as the desk takes it. A game left blank is left for later.
/** @param {Desk.EventMatchView} match @param {FormData} data */
function typedFor(match, data) {
  return dueGames(match).flatMap(({ id = "", players }) => {
    const cells = players.map((name) => String(data.get(`${id}/${name}`) ?? "").trim());
    if (!cells.some(Boolean)) return [];
    const absent = players.filter((_, seat) => cells[seat] === "0");
    const places = cells.filter((cell) => cell !== "0");
    if (places.length < 2) return [{ game: id, absent, places: [] }];
    if (!places.every((cell) => /^\d$/.test(cell)))
      throw new RangeError(`match ${match.number} needs a place for each player, or 0 if absent.`);
    return [{ game: id, absent, places: places.map(Number) }];
  });
}

// One digit fills a box, so a slip is typed without a Tab.
function moveOn({ target }) {
  const boxes = [...target.form.querySelectorAll("input[type=text], button")];
  if (/^\d$/.test(target.value)) boxes[boxes.indexOf(target) + 1].focus();
}

/** @param {Desk.EventMatchView} match */
function gridRow(match) {
  /** @param {Desk.EventGameView} game */
  const boxes = (game) => html`
    <div class="places" key=${game.id}>
      ${match.games.length > 1 && html`<small>${game.name}</small>`}
      ${present(match)
        .filter((name) => game.players.includes(name))
        .map(
          (name) => html`
        <label class="line" key=${name}>
          <input
            type="text"
            name="${game.id}/${name}"
            aria-label="${name}, place in ${game.name}"
            inputmode="numeric"
            autocomplete="off"
            maxlength="1"
            onfocus=${({ target }) => target.select()}
            oninput=${moveOn}
          />
          <span>${name}</span>
        </label>`,
        )}
    </div>`;
  return html`
    <li key=${match.number}>
      <div>
        <b>${dotted(match.table && `Table ${match.table}`, `Match ${match.number}`)}</b>
        <small>${round(match)}</small>
      </div>
      <div>${dueGames(match).map(boxes)}</div>
    </li>`;
}

/** @param {Desk.EventView} event @param {Desk.ArbitersView} desk */
export function enterPage(event, desk) {
  const due = onSlips(event, desk);
  const save = (data) => {
    try {
      const slips = due.flatMap((match) => typedFor(match, data));
      if (slips.length) return send({ do: "enter_slips", slips });
      return complain("no place has been typed. Fill in a slip first.");
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return complain(error.message);
    }
  };
  const grid = html`
    <form class="list" key="grid" onsubmit=${submitted(save)}>
      <p>Type each place, or 0 for a player who did not come. Leave a slip that is not back blank.</p>
      <ol class="slip-grid">${due.map(gridRow)}</ol>
      <button class="go big">Save the slips</button>
    </form>`;
  return html`
    <div class="row">${link("Slips to print", "#/slips")}${alsoWaiting()}</div>
    ${due.length ? grid : empty(NO_SLIPS)}`;
}
