// How to play: the game's own lessons, one at a time, in the cards of the deck in use.

import { card, crown, flipping, layout, padsOnly, sign, stack } from "./art.js";
import { GAME_TITLES } from "./catalog.js";
import { onward, step } from "./home.js";
import { obstacle } from "./rules.js";
import { choose, correct, remember, send, state } from "./state.js";
import { button, html, page, row, select } from "./ui.js";

const SCENES = {
  deal: (deck) => html`<div class="centred dealt">${[1, 2, 3].map(() => stack(18, deck))}</div>`,
  flip: flipping,
  pads: padsOnly,
  layout: () => layout([1, 2, 3, 4, 5]),
  win: crown,
};

/** @param {string} deck @param {Table.Example[]} list */
export function examples(deck, list) {
  const laid = list.map(
    ({ cards, marked, right }) => html`
      <ol class="line example">
        ${cards.map((kind, n) => html`<li class=${marked.includes(n) ? "chosen" : ""}>${card(deck, kind)}</li>`)}
        ${right !== null && html`<li>${sign(right ? "good" : "bad")}<span class="unseen">${right ? "Yes" : "No"}</span></li>`}
      </ol>`,
  );
  return html`<div class="centred examples ${list.length > 1 ? "many" : ""}">${laid}</div>`;
}

/** @param {string} deck @param {Table.Lesson} lesson */
export const pictureOf = (deck, { scene, examples: list }) =>
  scene ? SCENES[scene](deck) : examples(deck, list);

/** @param {string} deck @param {Table.Lesson} lesson */
export const lessonPanel = (deck, lesson, ...more) => html`
  <section class="panel lesson">
    <h2>${lesson.title}</h2>
    ${pictureOf(deck, lesson)}
    <p>${lesson.text}</p>
    ${more}
  </section>`;

export function dots(place, all) {
  const each = Array.from(
    { length: all },
    (_, n) => html`<i class=${n <= place ? "reached" : ""} />`,
  );
  const label = `Step ${Math.min(place + 1, all)} of ${all}`;
  return html`<div class="centred dots" role="img" aria-label=${label}>${each}</div>`;
}

// Once it has been asked to, the voice reads each lesson that is turned to.
/** @param {Table.View} view */
function lessons({ guide: { deck, lessons }, paired }) {
  const place = Math.min(state.local.lesson ?? 0, lessons.length - 1);
  const { reading } = state.local;
  const show = (lesson, reading) => {
    if (reading || state.local.reading)
      send({ do: "read", lesson: reading ? lessons[lesson].name : null });
    remember({ lesson, reading });
  };
  const turn = (label, to) =>
    button(label, () => show(to, reading), "", { disabled: !lessons[to] });
  const aloud = button("Read aloud", () => show(place, !reading), "", {
    "aria-pressed": !!reading,
  });
  // The buttons are above, where they stay put as the lessons change in length.
  return [
    row(turn("‹ Before", place - 1), turn("And then ›", place + 1), paired?.sound && aloud),
    lessonPanel(deck, lessons[place], dots(place, lessons.length)),
  ];
}

/** @param {Table.View} view */
export function howToPlay(view) {
  const { guide, match, event, paired } = view;
  const playing = paired && !event && match?.phase === "play" && match.counts_cards;
  const pause = button("Pause the game", () => correct("pause"), "", { disabled: match?.paused });
  return page("how", `How to play ${guide.title}`, [lessons(view), playing && row(pause)]);
}

/** @param {Table.SetUpView} setUp */
export function gameStep(setUp) {
  return step("How to play", [
    select("Game", GAME_TITLES, setUp.preferences.game, (game) => choose({ game })),
    obstacle(setUp),
    state.view && lessons(state.view),
    onward(),
  ]);
}
