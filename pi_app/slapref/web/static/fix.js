// Corrections, as the view offers them. The game is paused while these screens are open.

import { ask } from "./client.js";
import * as parts from "./fix_parts.js";
import { closeScreens, leaveFor, openScreen } from "./place.js";
import { correct, remember, state } from "./state.js";
import { button, field, form, html, input, last, page } from "./ui.js";

export const countButton = () => button("Count the cards", () => openScreen({ fix: "count" }));

/** @param {Table.MatchView} match */
export const seatingButton = ({ screen }) =>
  screen.seating.length > 0 && button("Come and go", () => openScreen({ fix: "seating" }));

function done(verb, ...more) {
  correct(verb, ...more);
  closeScreens();
}

const fixer = () => ({ local: state.local, remember, open: openScreen, done });

/** @param {Table.MatchView} match @param {Table.Choice} choice */
export const choiceButton = (match, choice) => parts.choiceButton(match, fixer(), choice);

/** @param {Table.MatchView} match */
function seating(match) {
  const body = html`
    ${parts.sections(match, fixer(), match.screen.seating)}
    <p class="caption">A player with no cards can join between piles.</p>`;
  return page("seating", "Come and go", body);
}

/** @param {Table.MatchView} match */
function newcomer({ players }) {
  const join = (fields) => done(...state.local.words, fields.get("name").trim());
  const name = field("Name", input("name", { maxlength: 40 }));
  const names = players.map(({ name }) => name);
  const body = html`
    <p>Sit between ${last(names)} and ${names[0]}. Your pad is the first free one.</p>
    ${form("panel", name, "Join in", join)}`;
  return page("newcomer", "Who is joining?", body);
}

const end = () =>
  ask("End the game now?", "It is won on the cards as they stand.", "Yes", () => done("end"));

/** @param {Table.MatchView} match */
export function corrections(match) {
  const [title, step] = parts.askedStep(match, fixer()) ?? [];
  if (step) return page(state.local.fix === "card" ? "pick" : "count", title, step);
  if (state.local.fix === "name") return newcomer(match);
  if (state.local.fix === "seating") return seating(match);
  const body = html`
    ${parts.sections(match, fixer(), match.screen.corrections)}
    <div class="row">
      ${countButton()}
      ${match.phase === "play" && button("End the game now", end)}
      ${match.phase === "play" && button("Leave the game", () => leaveFor("home"))}
    </div>`;
  return page("fix", "Put it right", body);
}
