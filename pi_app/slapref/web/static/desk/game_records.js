// The records that tables have sent: what was found in each, and where to get it.

import { count, html, panel } from "../ui.js";
import { current } from "./state.js";

const WORDS = {
  waiting: "Its record has not come yet.",
  checking: "Its record is being verified.",
  sound: "Its record is sound.",
  "other-rules": "Its record is unaltered, but another release refereed it:",
  differs: "Its record is not sound:",
  refused: "Its record was refused:",
};

/** @param {Desk.EventView} event @returns {Desk.RecordView[]} */
const recordsOf = (event) => current(`/api/records?event=${event.id}`) ?? [];

/** @param {Desk.EventView} event @param {Desk.RecordView} record */
function line(event, { game, verdict, message, kept }) {
  const file = (label, kind) =>
    html`<a href="/api/records/${game}/${kind}?event=${event.id}" download>${label}</a>`;
  const verified = verdict === "sound" || verdict === "other-rules";
  const wrong = verdict === "differs" || verdict === "refused";
  return html`
    <div class="line links record">
      <span class=${wrong ? "warning" : ""}>
        ${WORDS[verdict]} ${message}${verified && !kept && " It has been deleted to make room."}
      </span>
      ${kept && file("Record", "record")}${kept && verified && file("Report", "report")}
    </div>`;
}

/** @param {Desk.EventView} event */
export function gameRecord(event, game) {
  const record = recordsOf(event).find((each) => each.game === game);
  return record && line(event, record);
}

// Those that are not sound are listed. The rest are folded away.
/** @param {Desk.EventView} event */
export function recordsPanel(event) {
  const all = recordsOf(event);
  const games = new Map(event.matches.flatMap((m) => m.games.map((game) => [game.id, game])));
  const item = (record) => {
    const game = games.get(record.game);
    const title = game ? `${game.title}: ${game.players.join(", ")}` : record.game;
    return html`<li key=${record.game}><b>${title}</b>${line(event, record)}</li>`;
  };
  const list = (records) => html`<ul class="list">${records.map(item)}</ul>`;
  const sound = all.filter(({ verdict }) => verdict === "sound");
  const body = html`
    <p>${count(all.length, "game")} played at a box, and ${count(sound.length, "sound record")}.</p>
    ${list(all.filter(({ verdict }) => verdict !== "sound"))}
    ${sound.length > 0 && html`<details><summary>Sound records</summary>${list(sound)}</details>`}`;
  return all.length > 0 && panel("Games' records", body);
}
