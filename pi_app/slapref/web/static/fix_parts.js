// The corrections that a game offers, for a table's page and the desk's.

import { badge, card } from "./art.js";
import { loaded } from "./client.js";
import { rollLine } from "./roll.js";
import { button, count, html, panel, row, stepper } from "./ui.js";

/**
 * @typedef {Pick<Table.MatchView, "deck" | "screen" | "pile" | "total">
 *   & {players: {name: string, pad: number, cards: number}[]}} Game
 * @typedef {object} Fixer How a page keeps a correction that is half made, and makes it.
 * @property {Record<string, any>} local
 * @property {(changes: object) => void} remember
 * @property {(changes: object) => void} open Remembers them as a screen of their own.
 * @property {(verb: string | number, ...more: (string | number)[]) => void} done
 */

const STANDARD = [..."SHDC"].flatMap((suit) =>
  "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ").map((rank) => rank + suit),
);

/** @param {Game} match @param {Fixer} fixer @param {Table.Choice} choice */
export function choiceButton({ players, deck }, { open, done }, choice, depth = 1) {
  const { label, words, needs, seat } = choice;
  const [verb, ...more] = needs.includes("depth") ? [...words, depth] : words;
  if (choice.card) return button(card(deck, choice.card), () => done(verb, ...more), "thumb");
  return button([seat !== null && badge(players[seat].pad), label], () => {
    if (needs.includes("counts")) open({ fix: "count" });
    else if (needs.includes("name")) open({ fix: "name", words: [verb, ...more] });
    else if (needs.includes("card")) open({ fix: "card", words: [verb, ...more] });
    else done(verb, ...more);
  });
}

/** @param {Game} match @param {Fixer} fixer */
function whichCard({ deck }, { local, done }) {
  const kinds = deck.startsWith("standard")
    ? [...STANDARD, "JOKER"]
    : (loaded(`/api/decks/${encodeURIComponent(deck)}`) ?? []);
  const pick = (kind) =>
    button(card(deck, kind), () => done(local.words[0], ...local.words.slice(1), kind), "thumb");
  return html`<div class="centred">${kinds.map(pick)}</div>`;
}

/** @param {Game} match @param {Fixer} fixer @param {Table.Section} section */
function section(match, fixer, { title, choices, cards }) {
  const { local, remember } = fixer;
  const selected = local.depth ?? 1;
  const pictures = cards.map((kind, place) => {
    const [picture, depth] = [card(match.deck, kind), cards.length - place];
    if (!choices.some(({ needs }) => needs.includes("depth"))) return picture;
    return button(picture, () => remember({ depth }), "thumb", {
      "aria-pressed": depth === selected,
    });
  });
  const body = html`
    ${cards.length > 0 && html`<div class="centred">${pictures}</div>`}
    <div class="row">${choices.map((choice) => choiceButton(match, fixer, choice, selected))}</div>`;
  return choices.length > 0 && panel(title, body);
}

/** @param {Game} match @param {Fixer} fixer @param {Table.Section[]} all */
export const sections = (match, fixer, all) =>
  html`<div class="sides choices">${all.map((each) => section(match, fixer, each))}</div>`;

const changed = (counts, at, to) => counts.map((cards, place) => (place === at ? to : cards));
const sum = (counts) => counts.reduce((sum, cards) => sum + cards, 0);

// Until someone counts a pile, the referee makes up the deck from the middle. Each keeps a card.
/** @param {Game} match */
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

/** @param {Game} match @param {Fixer} fixer */
function counts(match, { local, remember, done }) {
  const { players, screen } = match;
  const held = local.counts ?? players.map(({ cards }) => cards);
  const { piles } = local;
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
  return html`
    <ul class="roll panel">${hands}${middle}</ul>
    ${tally(match, held, piles)}
    ${row(
      !piles && match.pile > 0 && button(label, countPiles),
      button("That is right", keep, "go"),
    )}`;
}

// The title and body of the step that `local.fix` names, if it is one that a choice asked for.
/** @param {Game} match @param {Fixer} fixer */
export function askedStep(match, fixer) {
  if (fixer.local.fix === "count") return ["Count your cards", counts(match, fixer)];
  return fixer.local.fix === "card" ? ["Which card was it?", whichCard(match, fixer)] : null;
}
