// Challenges at the desk: the photo finish, the ruling, and the correction that is then owed.

import { finishPanels, overruling } from "../finish_parts.js";
import { askedStep, sections } from "../fix_parts.js";
import * as ui from "../ui.js";
import { button, html, row, warning } from "../ui.js";
import { current, remember, send, state } from "./state.js";

// The desk serves a taught deck's pictures under the key of the challenge that they came with.
const deckOf = (deck, key) => (deck.startsWith("standard") ? deck : key);

// Each challenge has a part of the page's state to itself.
function memoryOf(key) {
  const local = state.local[key] ?? {};
  return { local, remember: (changes) => remember({ [key]: { ...local, ...changes } }) };
}

/** @param {Desk.DisputeView} dispute */
function rulingForm({ table, challenge }) {
  const rule = (data, verdict) => {
    const [upheld, reason] = [verdict === "uphold", data.get("reason")];
    return send({ do: "rule", table, challenge: challenge.id, upheld, reason });
  };
  return html`
    <form class="list ruling" onsubmit=${ui.submitted(rule)}>
      ${ui.field("Reason", ui.input("reason", { maxlength: 200 }))}
      <!-- Enter presses the first button, and a ruling must be chosen. -->
      <button disabled hidden />
      <div class="row">
        <button class="go" value="uphold">Uphold</button>
        <button class="danger" value="reject">Reject</button>
      </div>
    </form>`;
}

/** @param {Desk.DisputeView} dispute @param {Desk.Owed} owed @param {Table.PhotoFinish} [finish] */
function corrections({ table, waiting }, owed, key, finish) {
  const [place, number] = [`${key}/${owed.made}`, owed.made + 1];
  const done = (...words) => {
    const texts = /** @type {ToDesk.Correction["words"]} */ (words.map(String));
    const correction = { challenge: owed.challenge, number, words: texts };
    return send({ do: "correct", table, correction });
  };
  const memory = memoryOf(place);
  const fixer = { ...memory, open: memory.remember, done };
  const game = { ...owed, deck: deckOf(owed.deck, key) };
  const [title, step] = askedStep(game, fixer) ?? [];
  const others = finish && overruling(finish, done);
  const menu = html`
    ${others && ui.panel("Give the challenged pile to", others)}
    <details>
      <summary>Other corrections</summary>
      ${sections(game, fixer, owed.screen.corrections)}
    </details>
    ${row(
      button("Take back the last move", () => done("undo")),
      button("Count the cards", () => fixer.open({ fix: "count" })),
      button("Play on", () => done("resume"), "go"),
    )}`;
  const back = () => button("Back", () => remember({ [place]: {} }));
  const hands = owed.players.map(({ name, cards }) => `${name} ${cards}`).join(", ");
  return html`
    ${owed.refusal && warning(owed.refusal, "alert")}
    <p role="status">${owed.made > 0 && html`<b>${owed.said} </b>`}Cards now: ${hands}.</p>
    <fieldset class="list" disabled=${waiting}>
      ${step ? ui.panel(title, [step, row(back())]) : menu}
    </fieldset>`;
}

/** @param {Desk.DisputeView} dispute */
function panel(dispute) {
  const { table, challenge, owed, waiting, heard } = dispute;
  const key = `${table}.${challenge.id}`;
  const path = `/api/finishes/${key}`;
  /** @type {Table.PhotoFinish | undefined} */
  const sent = current(path)?.[0];
  const finish = sent && { ...sent, match: { ...sent.match, deck: deckOf(sent.match.deck, key) } };
  const inWords = html`
    <ul>${challenge.slaps.map((slap) => html`<li>${slap}</li>`)}</ul>
    <small>Its frames have not come. A box with an older slapref shows them only at the table.</small>`;
  const upheld = html`
    <p class="lead">Upheld. A correction is owed, and play waits until you press Play on.</p>
    ${owed && corrections(dispute, owed, key, finish)}
    ${waiting && html`<small role="status">Waiting for the table…</small>`}`;
  return html`
    <section class="panel dispute" key=${key}>
      <h2>Table ${table}: ${challenge.player} challenges</h2>
      <p>The call was “${challenge.call}”</p>
      ${!heard && warning("this table is not heard. Its steward can rule and correct there.")}
      ${finish ? finishPanels(finish, path, memoryOf(key), null) : inWords}
      ${challenge.ruling ? upheld : rulingForm(dispute)}
    </section>`;
}

/** @param {Desk.ArbitersView} desk */
export const disputes = (desk) => desk.disputes.map(panel);
