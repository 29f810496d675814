// The coached first game: its offer, and its lessons on the game screen.

import { gameCalled } from "./catalog.js";
import { pictureOf } from "./guide.js";
import { banner } from "./home.js";
import { newTo } from "./player_parts.js";
import { obstacle } from "./rules.js";
import { correct, send } from "./state.js";
import { button, html, row } from "./ui.js";

const BUTTONS = {
  next: () => button("Next", () => send({ do: "next" }), "go"),
  start: () => button("Start", () => send({ do: "start" }), "go"),
  resume: () => button("Play on", () => correct("resume"), "go"),
};

/** @param {Table.View} view */
export function coaching({ coach, guide }, inControl) {
  if (!coach?.lesson) return null;
  const { name, title, text } = coach.lesson;
  const body = html`
    <p class="taught">${text}</p>
    ${coach.then && html`<p>${coach.then}</p>`}
    ${inControl && coach.button && row(BUTTONS[coach.button]())}`;
  return banner(
    "ask",
    name,
    html`<div class="coached">${pictureOf(guide.deck, coach.lesson)}</div>`,
    title,
    body,
  );
}

// The coach is put forward while anyone at the table has not played the game.
/** @param {Table.SetUpView} setUp */
export function playButtons(setUp) {
  const { camera, game, players } = setUp.preferences;
  const deal = (label, coached, kind) =>
    button(label, () => send({ do: "deal", coached }), kind, { disabled: Boolean(setUp.obstacle) });
  if (camera === "none") return [obstacle(setUp), deal("Play", false, "go big")];
  const newcomers = newTo(
    game,
    players.map(({ name }) => name),
  );
  const who = newcomers.length === players.length ? "" : `, ${newcomers.join(" and ")}`;
  const offer = `New to ${gameCalled(game).title}${who}? A coach explains it as you play.`;
  return [
    obstacle(setUp),
    row(
      deal("Play", false, "go big"),
      deal("Play with a coach", true, newcomers.length ? "go big" : "quiet"),
    ),
    newcomers.length > 0 && html`<p class="lead">${offer}</p>`,
  ];
}
