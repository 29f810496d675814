// Corrections, as the view offers them. The game is paused while these screens are open.

import { badge, card } from "./art.js";
import { ask, loaded } from "./client.js";
import { rollLine } from "./home.js";
import { closeScreens, leaveFor, openScreen } from "./place.js";
import { correct, remember, state } from "./state.js";
import { button, count, field, form, html, input, last, page, panel, row, stepper } from "./ui.js";

const STANDARD = [..."SHDC"].flatMap((suit) =>
  "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ").map((rank) => rank + suit),
);

export const countButton = () => button("Count the cards", () => openScreen({ fix: "count" }));

/** @param {Table.MatchView} match */
export const seatingButton = ({ screen }) =>
  screen.seating.length > 0 && button("Come and go", () => openScreen({ fix: "seating" }));

function done(verb, ...more) {
  correct(verb, ...more);
  closeScreens();
}

/** @param {Table.MatchView} match @param {Table.Choice} choice */
export function choiceButton({ players, deck }, choice, depth = 1) {
  const { label, words, needs, seat } = choice;
  const [verb, ...more] = needs.includes("depth") ? [...words, depth] : words;
  if (choice.card) return button(card(deck, choice.card), () => done(verb, ...more), "thumb");
  return button([seat !== null && badge(players[seat].pad), label], () => {
    if (needs.includes("counts")) openScreen({ fix: "count" });
    else if (needs.includes("name")) openScreen({ fix: "name", words: [verb, ...more] });
    else if (needs.includes("card")) openScreen({ fix: "card", words: [verb, ...more] });
    else done(verb, ...more);
  });
}

/** @param {Table.MatchView} match */
function whichCard({ deck }) {
  const kinds = deck.startsWith("standard")
    ? [...STANDARD, "JOKER"]
    : (loaded(`/api/decks/${encodeURIComponent(deck)}`) ?? []);
  const pick = (kind) => button(card(deck, kind), () => done(...state.local.words, kind), "thumb");
  const body = html`<div class="centred">${kinds.map(pick)}</div>`;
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

const changed = (counts, at, to) => counts.map((cards, place) => (place === at ? to : cards));
const sum = (counts) => counts.reduce((sum, cards) => sum + cards, 0);

// Until someone counts a pile, the referee makes up the deck from the middle. Each keeps a card.
/** @param {Table.MatchView} match */
function tally({ screen, pile, total }, held, piles) {
  const least = screen.piles.filter(({ size, cards }) => size || cards.length).length;
  const spare = least ? Math.max(least, total - sum(held)) : pile;
  const middle = piles ? sum(piles) : spare;
  const [all, moved] = [sum(held) + middle, middle - pile];
  const where = screen.piles.length > 1 ? "centre" : "pile";
  const difference = `The ${where} gets ${Math.abs(moved)} ${moved > 0 ? "more" : "fewer"}.`;
  return html`
    <p class=${all === total ? "lead" : "warning"} role="status">
      With the ${where} that is ${count(all, "card")}, of ${total} dealt.
      ${moved !== 0 && !piles && ` ${difference}`}
      ${all !== total && " I will keep a warning up until the counts agree."}
    </p>`;
}

/** @param {Table.MatchView} match */
function counts(match) {
  const { players, screen } = match;
  const held = state.local.counts ?? players.map(({ cards }) => cards);
  const { piles } = state.local;
  const hands = players.map(({ name, pad }, seat) => {
    const change = (cards) => remember({ counts: changed(held, seat, cards) });
    return rollLine(name, pad, stepper(`for ${name}`, held[seat], change));
  });
  const middle = piles?.map((size, place) => {
    const name = piles.length > 1 ? `pile ${place + 1}` : "the pile";
    const change = (cards) => remember({ piles: changed(piles, place, cards) });
    const line = html`<li class="line"><span class="wide">On ${name}</span>${stepper(`on ${name}`, size, change, 1)}</li>`;
    return size > 0 && line;
  });
  const sizes = screen.piles.map(({ size, cards }) => size ?? cards.length);
  const countPiles = () => remember({ piles: sizes });
  const label = sizes.length > 1 ? "Count the piles too" : "Count the pile too";
  const keep = () => done("recount", ...held, ...(piles ?? []));
  const body = html`
    <ul class="roll panel">${hands}${middle}</ul>
    ${tally(match, held, piles)}
    ${row(
      !piles && match.pile > 0 && button(label, countPiles),
      button("That is right", keep, "go"),
    )}`;
  return page("count", "Count your cards", body);
}

/** @param {Table.MatchView} match */
function seating(match) {
  const body = html`
    <div class="sides choices">${match.screen.seating.map((each) => section(match, each))}</div>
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
  if (state.local.fix === "count") return counts(match);
  if (state.local.fix === "card") return whichCard(match);
  if (state.local.fix === "name") return newcomer(match);
  if (state.local.fix === "seating") return seating(match);
  const body = html`
    <div class="sides choices">${match.screen.corrections.map((each) => section(match, each))}</div>
    <div class="row">
      ${countButton()}
      ${match.phase === "play" && button("End the game now", end)}
      ${match.phase === "play" && button("Leave the game", () => leaveFor("home"))}
    </div>`;
  return page("fix", "Put it right", body);
}
