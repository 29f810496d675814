// The coached first game: its offer, and its lessons on the game screen.

import { hand } from "./art.js";
import { examples } from "./guide.js";
import { banner } from "./home.js";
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
  const { name, title, text, examples: list } = coach.lesson;
  const body = html`
    <p class="taught">${text}</p>
    ${coach.then && html`<p>${coach.then}</p>`}
    ${inControl && coach.button && row(BUTTONS[coach.button]())}`;
  return banner("ask", name, list.length ? examples(guide.deck, list) : hand(), title, body);
}

/** @param {Table.SetUpView} setUp */
export function playButtons({ preferences }) {
  const deal = (coached) => () => send({ do: "deal", coached });
  const play = button("Play", deal(false), "go big");
  if (preferences.camera === "none") return play;
  return row(play, button("Play with a coach", deal(true), "big"));
}
