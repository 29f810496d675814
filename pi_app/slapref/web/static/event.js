// A table at a tournament: joining, the pad check, challenges, and an official's signature.

import { badge, hand, sign } from "./art.js";
import { ask, redraw } from "./client.js";
import { photoFinish } from "./finish.js";
import { banner, troubles } from "./home.js";
import { openScreen } from "./place.js";
import { roll, rollLine } from "./roll.js";
import { correct, remember, send, sendSigned, state } from "./state.js";
import { button, empty, field, form, html, input, link, page, panel, row, warning } from "./ui.js";

const REASONS = ["The photo finish shows it", "A card was misread", "A pad failed", "A miscount"];

// Sends a command that changes the table, after asking for a PIN if the table is locked.
/** @param {ToTable.Command} command */
function asOfficial(command) {
  if (!state.view?.event?.locked) return send(command);
  state.unsigned.push(command);
  redraw();
}

export function join() {
  const giveCode = (data) => send({ do: "join", code: data.get("code") });
  const code = field("Code", input("code", { autocapitalize: "characters", maxlength: 60 }));
  const body = html`
    <p class="lead">The arbiter's desk shows a code for each table.</p>
    ${form("panel", code, "Join", giveCode)}`;
  return page("join", "Join a tournament", body);
}

export function signature() {
  const routine = state.unsigned.every((command) =>
    command.do === "correct"
      ? command.words[0] === "pause" || command.words[0] === "resume"
      : command.do !== "rule" && !(command.do === "go" && state.view?.match),
  );
  const sign = (data) => {
    for (const command of state.unsigned.splice(0))
      send({ ...command, ...Object.fromEntries(data) });
    remember({});
  };
  const cancel = () => {
    state.unsigned = [];
    remember({});
  };
  const reason = html`
    ${field("Reason", input("reason", { list: "reasons", maxlength: 200 }))}
    <datalist id="reasons">${REASONS.map((reason) => html`<option>${reason}</option>`)}</datalist>`;
  const pin = field("PIN", input("pin", { type: "password", inputmode: "numeric", class: "pin" }));
  const body = [form("panel", [pin, !routine && reason], "Sign", sign), button("Cancel", cancel)];
  return page("signature", "Arbiter or steward", body);
}

/** @param {Table.TableEventView} event */
function linkTrouble({ link_trouble: trouble, unsent }) {
  const kept = unsent ? ` Results waiting to be sent: ${unsent}.` : "";
  return trouble && warning(`${trouble} Play goes on.${kept}`, "status");
}

/** @param {Table.PadCheckView} check */
function padCheck({ pads, passed }) {
  const mark = (place) => [
    place < passed && html`${sign("good")}<small>works</small>`,
    place === passed && html`${hand()}<small>slap now</small>`,
  ];
  const seat = ([player, pad], place) =>
    rollLine(player, pad, html`<small>pad ${pad + 1}</small>`, mark(place));
  return panel("Take your seats for the pad check", roll(pads.map(seat)));
}

/** @param {Table.TableEventView} event @param {Table.PairedView | null} paired */
export function betweenGames(event, paired, inControl) {
  const { name, table, title, check, trouble, called_off, locked } = event;
  /** @param {ToTable.Go["stage"]} stage */
  const go = (stage) => asOfficial({ do: "go", stage });
  const takenHome = event.link_trouble && !title;
  const leave = () =>
    ask("Leave the event?", "To come back you need its code.", "Yes", () =>
      (takenHome ? send : asOfficial)({ do: "leave" }),
    );
  const menu = html`
    <div class="menu">
      ${button("Camera", () => go("camera"))}
      ${button("Pads", () => go("seats"))}
      ${button("Cards", () => go("deck"))}
      ${button("Doctor", () => go("doctor"))}
      ${link("Past matches", "#/matches")}
      ${link("Add a phone or a TV", "#/invite")}
      ${button("Leave the event", leave)}
      ${locked && button("Unlock", () => asOfficial({ do: "unlock" }))}
    </div>`;
  const body = html`
    <p class="lead"><b>${name}</b>${title && ` · ${title}`}</p>
    ${called_off && warning(called_off, "alert")}
    ${paired && troubles(paired.set_up)}
    ${trouble && warning(trouble, "alert")}
    ${linkTrouble(event)}
    ${check ? padCheck(check) : empty("Waiting for the next match…")}
    ${inControl && menu}`;
  return page("event", `Table ${table}`, body);
}

/** @param {Table.MatchView} match @param {Table.ChallengesView} challenges */
export function challengeNews({ players, number }, { asking, open, owed, said, left }, inControl) {
  if (open) {
    const call = html`<p>${open.call}</p>`;
    return banner("ask", "challenge", sign("ask"), `${open.player} challenges`, call);
  }
  if (owed && !asking) {
    const ways = row(
      link("Photo finish", `#/matches/${number}/${owed.t}`),
      button("Correct it", () => openScreen({ fix: "menu" })),
      button("Play on", () => correct("resume"), "go"),
    );
    const body = html`
      <p>A correction is owed. Leave the cards until an official says to play on.</p>
      ${said && html`<p class="why">${said}</p>`}
      ${inControl && ways}`;
    return banner("ask", "owed", sign("ask"), `${owed.player} is right`, body);
  }
  const claims = players.map(({ name, pad }, seat) =>
    button([badge(pad), `${name} (${left[seat]} left)`], () => send({ do: "challenge", seat })),
  );
  const whose = html`<p>Whose is it? Slap your pad.</p>${inControl && row(claims)}`;
  return asking && banner("ask", "whose", sign("ask"), "A challenge!", whose);
}

/** @param {number} number @param {Table.OpenChallenge} open */
export function challenged(number, { player, t }) {
  const ruling = (label, upheld) => button(label, () => sendSigned({ do: "rule", upheld }));
  const rulings = row(ruling("The call stands", false), ruling(`${player} is right`, true));
  return photoFinish(number, t, panel(`${player} challenges this call`, rulings));
}

/** @param {Table.TableEventView} event */
export const eventFooter = (event) => [linkTrouble(event), html`<span>${event.title}</span>`];
