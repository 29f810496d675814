// Corrections, as the view offers them. The game is paused while these screens are open.

import { badge, card } from "./art.js";
import { loaded } from "./client.js";
import { rollLine } from "./home.js";
import { correct, go, remember, state } from "./state.js";
import { button, count, html, page, panel, stepper } from "./ui.js";

const STANDARD = [..."SHDC"].flatMap((suit) =>
  "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ").map((rank) => rank + suit),
);

const close = () => remember({ fix: null, depth: null, counts: null, words: null });
export const countButton = () => button("Count the cards", () => remember({ fix: "count" }));

function done(verb, ...more) {
  correct(verb, ...more);
  close();
}

/** @param {Table.MatchView} match @param {Table.Choice} choice */
export function choiceButton({ players, deck }, choice, depth = 1) {
  const { label, words, needs, seat } = choice;
  const [verb, ...more] = needs.includes("depth") ? [...words, depth] : words;
  if (choice.card) return button(card(deck, choice.card), () => done(verb, ...more), "thumb");
  return button([seat !== null && badge(players[seat].pad), label], () => {
    if (needs.includes("counts")) remember({ fix: "count" });
    else if (needs.includes("card")) remember({ fix: "card", words: [verb, ...more] });
    else done(verb, ...more);
  });
}

/** @param {Table.MatchView} match */
function whichCard({ deck }) {
  const kinds = deck.startsWith("standard")
    ? [...STANDARD, "JOKER"]
    : (loaded(`/api/decks/${encodeURIComponent(deck)}`) ?? []);
  const pick = (kind) => button(card(deck, kind), () => done(...state.local.words, kind), "thumb");
  const body = html`<div class="centred">${kinds.map(pick)}</div>${button("Back", close)}`;
  return page("pick", "Which card was it?", body);
}

/** @param {Table.MatchView} match @param {Table.Section} section */
function section(match, { title, choices, cards }) {
  const selected = state.local.depth ?? 1;
  const pictures = cards.map((kind, place) => {
    const [picture, depth] = [card(match.deck, kind), cards.length - place];
    if (!choices.some(({ needs }) => needs.includes("depth"))) return picture;
    return button(picture, () => remember({ depth }), "thumb", {
      "aria-pressed": depth === selected,
    });
  });
  const body = html`
    ${cards.length > 0 && html`<div class="centred">${pictures}</div>`}
    <div class="row">${choices.map((choice) => choiceButton(match, choice, selected))}</div>`;
  return choices.length > 0 && panel(title, body);
}

/** @param {Table.MatchView} match */
function counts({ players, pile, total }) {
  const held = state.local.counts ?? players.map(({ cards }) => cards);
  const sum = held.reduce((sum, cards) => sum + cards, pile);
  const rows = players.map(({ name, pad }, seat) => {
    const change = (cards) => remember({ counts: held.with(seat, cards) });
    return rollLine(name, pad, stepper(`for ${name}`, held[seat], change));
  });
  const keep = () => {
    // Gains come first, so that nobody is put out on the way.
    const changes = players.map(({ name, cards }, seat) => [held[seat] - cards, name, held[seat]]);
    for (const [gain, name, cards] of changes.sort(([a], [b]) => b - a))
      if (gain) correct("count", name, cards);
    close();
  };
  const body = html`
    <ul class="roll panel">${rows}</ul>
    <p class=${sum === total ? "lead" : "warning"}>
      With the pile that is ${count(sum, "card")}, of ${total} dealt.
    </p>
    <div class="row">${button("Back", close)}${button("That is right", keep, "go")}</div>`;
  return page("count", "Count your cards", body);
}

/** @param {Table.MatchView} match */
export function corrections(match) {
  if (state.local.fix === "count") return counts(match);
  if (state.local.fix === "card") return whichCard(match);
  const body = html`
    ${match.screen.corrections.map((each) => section(match, each))}
    <div class="row">
      ${countButton()}
      ${match.phase === "play" && button("End the game now", () => done("end"))}
      ${match.phase === "play" && button("Leave the game", () => go("home"))}
    </div>
    ${button("Back", close)}`;
  return page("fix", "Put it right", body);
}
