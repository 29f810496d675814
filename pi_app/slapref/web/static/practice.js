// The last step of set-up: each thing to slap, and one to leave alone.

import { preview } from "./aim.js";
import { padsOnly, sign } from "./art.js";
import { playButtons } from "./coach.js";
import { dots, examples, lessonPanel } from "./guide.js";
import { step, troubles } from "./home.js";
import { roll, rollLine } from "./roll.js";
import { send, state } from "./state.js";
import { button, html } from "./ui.js";

const WANTED = { cards: "Flip the cards.", slap: "Slap!", still: "Keep still…", nothing: "" };

/** @param {Table.SetUpView} setUp */
export function practice(setUp) {
  const { practice, guide } = state.view ?? {};
  if (!practice || !guide) return step("Practice", playButtons(setUp));
  const { lesson, wants, cards, waiting, ms, hint } = practice;
  const slapped = (pad) => pad in ms && !waiting.includes(pad);
  const results = setUp.preferences.players.map(({ pad, name }) =>
    rollLine(name, pad, slapped(pad) && html`${sign("good")}<small>${ms[pad]} ms</small>`),
  );
  const progress = dots(practice.step, practice.steps);
  const skip = button("Skip this one", () => send({ do: "next" }), "quiet");
  const flipped = examples(guide.deck, [{ cards, marked: [], right: null }]);
  const body = html`
    ${troubles(setUp)}
    <div class="sides">
      ${lesson ? lessonPanel(guide.deck, lesson, progress, skip) : html`<div class="panel">${padsOnly()}</div>`}
      <div class="panel">
        <p class="tally" aria-live="polite">${hint || WANTED[wants]}</p>
        ${lesson && html`<div class="frame lesson">${cards.length ? flipped : preview()}</div>`}
        ${roll(results)}
      </div>
    </div>
    ${playButtons(setUp)}`;
  return step("Slap your pad, not the cards", body);
}
