// Corrections. The game is paused while these screens are open.

import { badge, card } from "./art.js";
import { button, cards, h, page, stepper } from "./dom.js";
import { correct, go, loaded, remember, state } from "./state.js";

const STANDARD = [..."SHDC"].flatMap((suit) =>
  "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ").map((rank) => rank + suit),
);

const close = () => remember({ fix: null, depth: null, counts: null, words: null });
export const back = () => button("Back", close);

export function done(...words) {
  correct(...words);
  close();
}

export const section = (title, ...body) => h("section.panel", h("h2", title), body);
export const byPlayer = (players, verb, ...more) =>
  h(
    ".row",
    players.map(({ name, pad }) => button([badge(pad), name], () => done(verb, name, ...more))),
  );

export function pickCard(match, words) {
  const standard = match.deck.startsWith("standard");
  const kinds = standard
    ? [...STANDARD, "JOKER"]
    : (loaded(`/api/decks/${encodeURIComponent(match.deck)}`) ?? []);
  const choices = kinds.map((kind) =>
    button(card(match.deck, kind), () => done(...words, kind), "thumb"),
  );
  return page("pick", "Which card was it?", h(".picks", choices), back());
}

function thePile(match) {
  const depth = state.local.depth ?? 1;
  const thumb = (kind, place) => {
    const own = match.top.length - place;
    return button(card(match.deck, kind), () => remember({ depth: own }), "thumb", {
      "aria-pressed": String(own === depth),
    });
  };
  return section(
    "A card of the pile",
    h(".picks", match.top.map(thumb)),
    h(
      ".row",
      match.top.length > 0 && [
        button("It is another card", () => remember({ fix: "change", depth })),
        button("It was never flipped", () => done("remove", depth)),
        button("It was the penalty", () => done("penalty", depth)),
      ],
      button(match.top.length ? "One on top of it was missed" : "A card was missed", () =>
        remember({ fix: "insert", depth }),
      ),
    ),
  );
}

export function fixes(match) {
  const { fix, depth } = state.local;
  if (fix !== "menu") return pickCard(match, fix === "name" ? ["card"] : [fix, depth]);
  const slipped = match.players.filter((player) => player.slipped);
  const playing = match.phase === "play";
  return page(
    "fix",
    "Put it right",
    playing && [
      section("Give the pile to", byPlayer(match.players, "award")),
      slipped.length > 0 && section("Forgive the last Slip Slap of", byPlayer(slipped, "forgive")),
      thePile(match),
      section(
        "The turn is",
        byPlayer(
          match.players.filter((player) => player.cards),
          "turn",
        ),
      ),
    ],
    lastResorts(playing),
    back(),
  );
}

export const lastResorts = (playing) =>
  h(
    ".row",
    button("Count the cards", () => remember({ fix: "count" })),
    playing && [
      button("End the game now", () => done("end")),
      button("Leave the game", () => go("home")),
    ],
  );

export function counts(match) {
  const held = state.local.counts ?? match.players.map((player) => player.cards);
  const total = held.reduce((sum, count) => sum + count, match.pile);
  const row = ({ name, pad }, seat) =>
    h(
      "li",
      badge(pad),
      h("span", name),
      stepper(`for ${name}`, held[seat], (count) => remember({ counts: held.with(seat, count) })),
    );
  const keep = () => {
    // Gains come first, so that nobody is put out on the way.
    const changes = match.players.map(({ name, cards }, seat) => [
      held[seat] - cards,
      name,
      held[seat],
    ]);
    for (const [by, name, count] of changes.sort(([a], [b]) => b - a))
      if (by) correct("count", name, count);
    close();
  };
  return page(
    "count",
    "Count your cards",
    h("ul.roll.panel", match.players.map(row)),
    h(
      "p",
      { class: total === match.total ? "lead" : "warning" },
      `With the pile that is ${cards(total)}, of ${match.total} dealt.`,
    ),
    h(".row", back(), button("That is right", keep, "go")),
  );
}
