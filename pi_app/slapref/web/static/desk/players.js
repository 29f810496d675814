// The players: check-in, divisions, consent, late entries, missed rounds and withdrawals.

import { ask } from "../client.js";
import * as ui from "../ui.js";
import { button, html, submitted } from "../ui.js";
import { addNames, importer, previewPage } from "./roster.js";
import { remember, send, state } from "./state.js";

const CONSENTS = [
  ["", "Not asked"],
  ["yes", "Yes"],
  ["no", "No"],
];

const inOrder = new Intl.Collator([], { numeric: true }).compare;

// For searching, so that "zoe" finds Zoë.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Desk.EventView} event @returns {Desk.Player[]} */
const everyone = (event) => [...event.players, ...event.absent];

/** @param {Desk.EventView} event */
const divisionsOf = (event) =>
  [...new Set(everyone(event).map((each) => each.division))].sort(inOrder);

/** @param {Desk.EventView} event @param {Desk.Player} player */
const isHere = (event, player) => (event.started ? !event.absent.includes(player) : player.here);

// Does it at once, or after the desk's warning about entering somebody this late.
/** @param {Desk.EventView} event */
function enterLate({ started, late_entry_warning }, act) {
  if (!started || !late_entry_warning) return act();
  ask("Enter them this late?", late_entry_warning, "Enter late", act);
}

/** @param {Desk.EventView} event */
function namesForm(event) {
  const divisions = divisionsOf(event);
  const add = (data) =>
    enterLate(event, async () => {
      const added = await addNames(event, data.get("names"), data.get("division") ?? "");
      if (added) remember({ added: (state.local.added ?? 0) + 1 });
    });
  const unchosen = divisions.includes("") ? "None" : "Choose one";
  const options = [...new Set(["", ...divisions])].map(
    (name) => html`<option value=${name}>${name || unchosen}</option>`,
  );
  return html`
    <form class="panel" key=${state.local.added} onsubmit=${submitted(add)}>
      <h2>${event.started ? "Late entries" : "Type or paste names"}</h2>
      ${ui.field("Names, one on each line", html`<textarea name="names" rows="2" required />`)}
      ${divisions.some(Boolean) && ui.field("Their division", html`<select name="division" required=${!divisions.includes("")}>${options}</select>`)}
      <button class="go">Add</button>
    </form>`;
}

/** @param {Desk.EventView} event @param {Desk.Player} player */
function changes(event, player) {
  const { name, withdrawn, skips } = player;
  if (event.over || event.absent.includes(player)) return null;
  if (withdrawn) return button("Bring back", () => send({ do: "bring_back", name }));
  const leave = () => send({ do: "withdraw", name });
  if (!event.started) {
    const loss = "They go from the list. If they have only not come, leave them unticked.";
    return button("Remove", () => ask(`Remove ${name}?`, loss, "Remove", leave));
  }
  const division = event.divisions.find((each) => each.name === player.division);
  const next = (division?.round ?? 0) + 1;
  const skip = !skips.includes(next);
  const canMiss = division?.stage !== "knockout" && next <= (division?.planned_rounds || next);
  const miss = () => send({ do: "skip_round", name, round: next, skip });
  const loss = "They lose any unfinished match, and are not paired again.";
  return [
    canMiss && button(skip ? `Miss round ${next}` : `Play round ${next} after all`, miss),
    button("Withdraw", () => ask(`Withdraw ${name}?`, loss, "Withdraw", leave)),
  ];
}

/** @param {Desk.EventView} event @param {Desk.Player} player */
function editor(event, player) {
  const { name, club, division, consent } = player;
  const given = consent === null ? "" : consent ? "yes" : "no";
  const fixed = event.started && !event.absent.includes(player);
  async function save(data) {
    /** @type {Record<string, any>} */
    const changed = {};
    for (const key of fixed ? ["club"] : ["club", "division"])
      if (data.get(key) !== player[key]) changed[key] = data.get(key);
    if (data.get("consent") !== given) changed.consent = data.get("consent") === "yes";
    if (Object.keys(changed).length && !(await send({ do: "set_player", name, ...changed })))
      return;
    if (data.get("to") === name || (await send({ do: "rename", name, to: data.get("to") })))
      remember({ editing: null });
  }
  const text = (label, key, value, more) =>
    ui.field(label, ui.input(key, { ref: ui.showing(value), maxlength: 60, ...more }));
  const options = CONSENTS.filter(([key]) => key || !given).map(
    ([key, label]) => html`<option value=${key}>${label}</option>`,
  );
  return html`
    <form class="list editor" onsubmit=${submitted(save)}>
      <div class="roster-choices">
        ${text("Name", "to", name, { maxlength: 40 })}
        ${!fixed && text("Division", "division", division, { required: false, list: "divisions" })}
        ${text("Club", "club", club, { required: false })}
        ${ui.field("Consent to publish", html`<select name="consent" ref=${ui.showing(given)}>${options}</select>`)}
      </div>
      <div class="row"><button class="go">Save</button>${changes(event, player)}</div>
    </form>`;
}

/** @param {Desk.EventView} event @param {Desk.Player} player */
function notes(event, player) {
  const { division, club, seed, rating, late, withdrawn, consent, columns, skips } = player;
  return [
    division,
    club,
    seed && `seed ${seed}`,
    rating !== null && `rated ${rating}`,
    ...columns.map(([heading, cell]) => cell && `${heading}: ${cell}`),
    consent === false && "no consent to publish",
    late && "late entry",
    skips.length > 0 && `misses round ${skips.join(" and ")}`,
    withdrawn && "withdrawn",
    event.absent.includes(player) && "did not come",
  ]
    .filter(Boolean)
    .join(", ");
}

/** @param {Desk.EventView} event */
const checkIn = (event, names, here = true) =>
  enterLate(event, () => send({ do: "check_in", names, here }));

/** @param {Desk.EventView} event @param {Desk.Player} player */
function line(event, player) {
  const { name } = player;
  const open = state.local.editing === name;
  const who = html`<span><${player.withdrawn ? "s" : "b"}>${ui.playerName(name)}<//> <small>${notes(event, player)}</small></span>`;
  const tick = async ({ target }) => {
    if (!(await checkIn(event, [name], target.checked))) target.checked = player.here;
  };
  const act = (label, onclick, more = {}) =>
    button(label, onclick, "quiet", { "aria-label": `${label} ${name}`, ...more });
  const came = !event.over && event.absent.includes(player);
  return html`
    <li key=${name} class=${!event.started && player.here ? "here" : ""}>
      ${
        event.started
          ? html`<p class="what">${who}</p>`
          : html`<label class="what line switch">
              <input type="checkbox" aria-label="${name} is here" ref=${ui.showing(player.here)} onchange=${tick} />${who}
            </label>`
      }
      <div class="actions">
        ${came && act("Enter late", () => checkIn(event, [name]))}
        ${act(open ? "Close" : "Change", () => remember({ editing: open ? null : name }), { "aria-expanded": open })}
      </div>
      ${open && editor(event, player)}
    </li>`;
}

/** @param {Desk.EventView} event @param {Desk.Player[]} players */
const tally = (event, players) =>
  `${players.filter((each) => isHere(event, each) && !each.withdrawn).length} of ${players.length} here`;

/** @param {Desk.EventView} event */
function checkInList(event) {
  const all = everyone(event).sort((a, b) => inOrder(a.name, b.name));
  const { search = "", only = "all" } = state.local;
  const divisions = divisionsOf(event);
  const named = divisions.some(Boolean) ? divisions : [];
  const wanted = (player) =>
    (only === "all" ||
      (only === "away" ? !isHere(event, player) : only === `=${player.division}`)) &&
    ui
      .words(plain(search))
      .every((word) => plain(`${player.name} ${notes(event, player)}`).includes(word));
  const shown = all.filter(wanted);
  const away = event.started ? [] : shown.filter((player) => !player.here).map(({ name }) => name);
  // Enter checks in the one player who is found, and clears the box for the next in the queue.
  const takeOne = async () => {
    const done = shown.length === 1 && away.length > 0 && (await checkIn(event, away));
    if (done) remember({ search: "" });
    return done;
  };
  const filters = [
    ["all", "Everyone"],
    ["away", "Not here"],
    ...named.map((name) => [`=${name}`, name || "No division"]),
  ];
  const inDivision = (name) =>
    `${name || "No division"}: ${tally(
      event,
      all.filter((each) => each.division === name),
    )}`;
  const paired = all.some((player) => player.here)
    ? "Only those who are ticked will be paired."
    : "Tick each player who comes. If nobody is ticked, everybody plays.";
  const oninput = ({ target }) => remember({ search: target.value });
  const everybody =
    shown.length < all.length ? `Check in these ${away.length}` : "Check in everyone";
  return html`
    <section class="panel" key="players">
      <div class="roster-bar">
        <h2 aria-live="polite">${tally(event, all)}</h2>
        ${away.length > 1 && button(everybody, () => checkIn(event, away))}
      </div>
      ${named.length > 0 && html`<p>${named.map(inDivision).join(". ")}.</p>`}
      ${!event.started && html`<small>${paired}</small>`}
      <div class="roster-choices">
      <form onsubmit=${submitted(takeOne)}>
        ${ui.field("Find a player", ui.input("search", { required: false, oninput }))}
      </form>
      ${ui.select("Show", filters, only, (only) => remember({ only }))}
      </div>
      <ul class="people">${shown.map((player) => line(event, player))}</ul>
      ${!shown.length && ui.empty(search ? `Nobody matches “${search}”.` : "Nobody to show.")}
      <datalist id="divisions">${named.map((name) => html`<option value=${name} />`)}</datalist>
    </section>`;
}

/** @param {Desk.EventView} event */
export function playersPage(event) {
  const forms = html`<div class="sides" key="forms">${!event.started && importer(event)}${namesForm(event)}</div>`;
  const any = everyone(event).length > 0;
  return (
    previewPage(event) ??
    html`
    ${!event.over && forms}
    ${any ? checkInList(event) : ui.empty("No players yet.")}
    ${!event.started && ui.link("Next: the plan", "#/plan", "go big")}`
  );
}
