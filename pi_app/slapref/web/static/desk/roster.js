// Reading a roster: the file or pasted names, and the preview that comes before anybody is entered.

import { ask, complain, redraw, request } from "../client.js";
import * as ui from "../ui.js";
import { button, count, html } from "../ui.js";
import { post } from "./state.js";

const MOST_BYTES = 2000000;
const TITLE_ROWS = 20;
const NAME_ROLES = ["name", "first", "last"];
const ROLES = {
  "": "Not used",
  name: "Name",
  first: "First name",
  last: "Last name",
  division: "Division",
  consent: "Consent to publish",
  club: "Club",
  seed: "Seed",
  rating: "Rating",
  keep: "Keep as a note",
};
const SEPARATORS = {
  comma: "Commas",
  semicolon: "Semicolons",
  tab: "Tabs",
  bar: "Bars",
  none: "Nothing: one name a line",
};

/**
 * The roster that is being looked at. It outlasts a visit to another tab.
 * @typedef {{name: string, data: BodyInit, add: boolean, division: string, event: string,
 *   choices: Record<string, string>, shown: Desk.RosterPreview, mending?: number}} Draft
 * @type {Draft | null}
 */
let draft = null;
let refusals = 0; // after each, the controls are drawn afresh
let asked = 0; // counts previews, so that a slow answer never hides a later one
let queue = Promise.resolve();

function query({ name, add, division, choices }) {
  const chosen = Object.entries(choices).map(([key, value]) => ["choose", `${key}=${value}`]);
  return new URLSearchParams([["name", name], ["add", add], ["division", division], ...chosen]);
}

const previewOf = (wanted) =>
  request(`/api/roster/preview?${query(wanted)}`, { method: "POST", body: wanted.data });

async function show(wanted) {
  const turn = ++asked;
  complain("");
  const shown = await previewOf(wanted);
  if (turn === asked && shown) draft = { ...wanted, shown, mending: 0 };
  if (!shown) refusals += 1;
  redraw();
}

function close() {
  asked += 1;
  draft = null;
  redraw();
}

// Each action waits for the preview of the one before, so that it builds on that one's choices.
/** @param {(draft: Draft) => unknown} action */
function enqueue(action) {
  const next = async () => void (draft && (await action(draft)));
  queue = queue.then(next, next);
}

const withChoices = (old, changes) => show({ ...old, choices: { ...old.choices, ...changes } });
const choose = (changes) => enqueue((old) => withChoices(old, changes));

// Another sheet or separator has other rows and columns, so the choices about those go.
function readAgain(old, changes) {
  const kept = Object.entries(old.choices).filter(([key]) => /sheet|encoding|separator/.test(key));
  return withChoices({ ...old, choices: Object.fromEntries(kept) }, changes);
}

const chooseAfresh = (changes) => enqueue((old) => readAgain(old, changes));

/** @param {Desk.RosterPreview} shown */
function roleChoices({ columns }, letter, role) {
  const rivals = role === "name" ? NAME_ROLES : NAME_ROLES.includes(role) ? ["name", role] : [role];
  const now = (column) => {
    if (column.letter === letter) return role;
    return role !== "keep" && rivals.includes(column.taken_for) ? "" : column.taken_for;
  };
  const letters = (each) => columns.filter((c) => now(c) === each).map((c) => c.letter);
  // Only what changes is chosen, or a question about the names would be answered unseen.
  const changed = [role, columns.find((column) => column.letter === letter)?.taken_for ?? ""];
  if (changed.some((each) => NAME_ROLES.includes(each))) changed.push(...NAME_ROLES);
  const choice = (each) => [each, letters(each).join(",") || (each === "keep" ? "" : "none")];
  return Object.fromEntries(changed.filter(Boolean).map(choice));
}

const takeFor = (letter, role) =>
  enqueue((old) => withChoices(old, roleChoices(old.shown, letter, role)));

const skip = (number, leftOut) =>
  enqueue((old) => {
    const others = ui.words(old.choices.skip ?? "").filter((each) => each !== `${number}`);
    return withChoices(old, { skip: [...others, ...(leftOut ? [number] : [])].join(",") });
  });

/** @param {Desk.Question} question */
function question({ text, answers }) {
  const answer = ({ label, choices }) =>
    button(label, () => (choices.sheet ? chooseAfresh(choices) : choose(choices)));
  return html`
    <section class="panel roster-question" key=${text}>
      <h2>${text}</h2>
      <div class="list">${answers.map(answer)}</div>
    </section>`;
}

/** @param {Desk.RosterPreview} shown */
function fileChoices({ sheets, sheet, encodings, encoding, separator, heading, rows }) {
  const top = rows
    .filter(({ number }, index) => index < TITLE_ROWS || number === heading)
    .map(({ number, cells }) => [`${number}`, `Row ${number}: ${cells.join(", ").slice(0, 50)}`]);
  const named = Object.entries(encodings).map(([key, label]) => [key, `${label} (${key})`]);
  const sheetNames = sheets.map((name) => [name, name]);
  return html`
    <div class="roster-choices" key=${refusals}>
      ${sheets.length > 1 && ui.select("Sheet", sheetNames, sheets[sheet - 1], (sheet) => chooseAfresh({ sheet }))}
      ${ui.select("Heading row", [["0", "None"], ...top], `${heading}`, (heading) => choose({ heading }))}
      ${encoding && ui.select("Encoding", named, encoding, (encoding) => choose({ encoding }))}
      ${separator && ui.select("Columns are split by", Object.entries(SEPARATORS), separator, (separator) => chooseAfresh({ separator }))}
    </div>`;
}

/** @param {Desk.RosterPreview} shown */
function columnChoices(shown) {
  const card = ({ letter, heading, samples, taken_for }) => html`
    <div key="${letter}/${refusals}" class=${taken_for ? "taken" : ""}>
      ${ui.select(heading ? `${letter}: ${heading}` : `Column ${letter}`, Object.entries(ROLES), taken_for, (role) => takeFor(letter, role))}
      <small>${samples.join(", ") || "Empty"}</small>
    </div>`;
  return html`<div class="roster-choices columns">${shown.columns.map(card)}</div>`;
}

/** @param {Desk.RosterRow} row */
function nameForm({ number, name }, label) {
  const take = (data) => choose({ [`row${number}`]: data.get("name") });
  return html`
    <form class="line inline" onsubmit=${ui.submitted(take)}>
      ${ui.input("name", { ref: ui.showing(name), maxlength: 40, "aria-label": `Name on row ${number}` })}
      <button aria-label="${label} row ${number}">${label}</button>
    </form>`;
}

const rowButton = (label, number, onclick) =>
  button(label, onclick, "quiet", { "aria-label": `${label} row ${number}` });

const line = ({ number }, what, actions) => html`
  <li key=${number}>
    <small class="number">Row ${number}</small>
    <div class="what">${what}</div>
    <div class="actions">${actions}</div>
  </li>`;

/** @param {Desk.RosterRow} row @param {Desk.RosterRow[]} rows */
function faultLine(row, rows) {
  const twin = rows.find(
    (other) => other.number < row.number && other.name.toLowerCase() === row.name.toLowerCase(),
  );
  const cells = (each) => html`<small>Row ${each.number} says: ${each.cells.join(", ")}</small>`;
  return line(
    row,
    [ui.warning(row.fault), row.name && twin && cells(twin), cells(row), nameForm(row, "Take")],
    rowButton("Leave out", row.number, () => skip(row.number, true)),
  );
}

/** @param {Desk.RosterRow} row */
function playerLine(row) {
  const { number, name, details } = row;
  const mend = () => {
    if (draft) draft.mending = number;
    redraw();
  };
  if (draft?.mending === number) return line(row, nameForm(row, "Save"));
  return line(
    row,
    html`<p><b>${ui.playerName(name)}</b> <small>${details.join(", ")}</small></p>`,
    [rowButton("Mend", number, mend), rowButton("Leave out", number, () => skip(number, true))],
  );
}

/** @param {Desk.RosterRow} row */
function leftOutLine(row, heading) {
  const { number, name, cells, left_out } = row;
  const skipped = ui.words(draft?.choices.skip ?? "").includes(`${number}`);
  const take = () => (skipped ? skip(number, false) : choose({ [`row${number}`]: name }));
  return line(
    row,
    html`<p>${cells.join(", ")} <small>${left_out}</small></p>`,
    (skipped || number > heading) && rowButton("Put back", number, take),
  );
}

async function enter(wanted) {
  const done = await post(`/api/roster?${query(wanted)}`, wanted.data);
  if (done) close();
  return done;
}

/** @param {Desk.EventView} event */
export function previewPage(event) {
  if (draft?.event !== event.id || (event.started && !draft.add)) return null;
  const wanted = draft;
  const { rows, questions, notices, players, heading } = wanted.shown;
  const faults = questions.length ? [] : rows.filter((row) => row.fault);
  const leftOut = rows.filter((row) => row.left_out);
  const taken = rows.filter((row) => !row.fault && !row.left_out);
  const listed = (title, lines) =>
    lines.length > 0 && ui.panel(title, html`<ul class="people">${lines}</ul>`);
  const loss = `The ${count(event.players.length, "player")} listed now will go, with any changes made to them here.`;
  const go = () =>
    wanted.add || !event.players.length
      ? enqueue(enter)
      : ask("Replace the players?", loss, "Replace", () => enqueue(enter));
  const waits = questions.length
    ? "Answer the question first."
    : "Mend or leave out the rows below.";
  const ready = !questions.length && !faults.length;
  const switchAdd = (add) => enqueue((old) => show({ ...old, add }));
  return html`
    <div class="list" key="preview">
      <div class="roster-bar">
        <h2>Preview of ${wanted.name}</h2>
        ${!ready && html`<small>${waits}</small>`}
        ${button("Cancel", close)}
        ${button(`${wanted.add ? "Add" : "Import"} ${count(players, "player")}`, go, "go", { disabled: !ready || !players })}
      </div>
      ${!event.started && event.players.length > 0 && ui.tick(`Keep the ${count(event.players.length, "player")} listed now`, wanted.add, switchAdd)}
      ${questions.slice(0, 1).map(question)}
      ${notices.map((text) => ui.warning(text))}
      ${listed(
        `${count(faults.length, "row")} to mend`,
        faults.slice(0, 50).map((row) => faultLine(row, rows)),
      )}
      ${ui.panel("How it is read", [fileChoices(wanted.shown), columnChoices(wanted.shown)])}
      ${listed(
        `${count(leftOut.length, "row")} left out`,
        leftOut.map((row) => leftOutLine(row, heading)),
      )}
      ${listed(count(players, "player"), taken.map(playerLine))}
    </div>`;
}

/** @param {Desk.EventView} event */
export function importer(event) {
  const open = async (file) => {
    if (file.size > MOST_BYTES) return complain(`${file.name}: the limit is 2 MB. Save it as CSV.`);
    // The bytes are kept, so that what is imported is what was shown, even if the file changes.
    const data = await new Response(file).arrayBuffer();
    await show({ name: file.name, data, add: false, division: "", event: event.id, choices: {} });
    scrollTo(0, 0);
  };
  const picker = ui.filePicker("A CSV or xlsx file", ".csv,.tsv,.txt,.xlsx", open);
  const note = html`<small>You see how it is read before anybody is entered.</small>`;
  return ui.panel("Import a roster", [picker, note]);
}

// Adds typed or pasted names at once if they are plain, and else shows their preview.
/** @param {Desk.EventView} event */
export async function addNames(event, data, division) {
  const wanted = { name: "the names", data, add: true, division, event: event.id, choices: {} };
  /** @type {Desk.RosterPreview | null} */
  const shown = await previewOf(wanted);
  if (!shown) return false;
  const plain = !shown.questions.length && shown.columns.length < 2;
  if (plain && shown.players === shown.rows.length) return enter(wanted);
  draft = { ...wanted, shown };
  redraw();
  scrollTo(0, 0);
  return true;
}
