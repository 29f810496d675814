// The last step of set-up: a practice slap.

import { preview } from "./aim.js";
import { card, padsOnly, sign } from "./art.js";
import { roll, rollLine, step, troubles } from "./home.js";
import { send } from "./state.js";
import { button, html } from "./ui.js";

const play = () => send({ do: "deal" });

/** @param {Table.SetUpView} setUp */
export function practice(setUp) {
  const { card: flipped, waiting = [], ms = {}, hint } = setUp.practice ?? {};
  const results = setUp.preferences.players.map(({ pad, name }) =>
    rollLine(name, pad, pad in ms && html`${sign("good")}<small>${ms[pad]} ms</small>`),
  );
  let next = waiting.length ? "Now everyone, slap!" : "You are ready!";
  if (!flipped) next = "Flip any card onto the pile.";
  const body = html`
    ${troubles(setUp)}
    <div class="sides">
      <div class="panel">${padsOnly()}<p class="tally" aria-live="polite">${hint || next}</p></div>
      <div class="panel">
        <div class="frame">${flipped ? card(setUp.deck, flipped) : preview()}</div>
        ${roll(results)}
      </div>
    </div>
    ${button("Play", play, "go big")}`;
  return step("Slap your pad, not the cards", body);
}
