// What the game screen shows of Slam: the centre piles, how to lay out, and its own corrections.

import { badge, card, hand, layout, sign, slice } from "./art.js";
import { button, cards, h, page } from "./dom.js";
import { back, byPlayer, done, lastResorts, pickCard, section } from "./fix.js";
import { banner } from "./home.js";
import { correct, remember, send, state } from "./state.js";
import { link } from "./ui.js";

const [PLACES, LAYOUT] = [5, 15];

// Cards are dealt in rows, and each row starts one place further to the right.
function depths(held) {
  const piles = Array(PLACES).fill(0);
  let left = held;
  for (let row = 0; row < PLACES; row++)
    for (let place = row; place < PLACES && left-- > 0; place++) piles[place]++;
  return piles;
}

function guide({ name, pad, cards: held }, match) {
  const piles = depths(held);
  const borrowed = match.borrow === "live" ? "Turn one of another's." : "Borrow one, face down.";
  return h(
    "li",
    h("b", badge(pad), " ", name),
    h("div", { role: "img", "aria-label": `Piles of ${piles.join(", ")}` }, layout(piles)),
    h("p", held > LAYOUT ? `Stock: ${cards(held - LAYOUT)}` : `No stock. ${borrowed}`),
  );
}

export function centre(match) {
  if (match.laying_out) {
    const guides = match.players.map((player) => guide(player, match));
    const about = { "aria-label": "How to lay out", class: `of${guides.length}` };
    return h("section.pile.guides", about, h("ul", guides));
  }
  const pile = ({ top, strays, cards: held }, place) =>
    h(
      "li",
      strays.length
        ? h(".stray", card(match.deck, strays[0]), sign("bad"))
        : top.length
          ? card(match.deck, top[0])
          : h(".bare", slice(match.deck)),
      h("p", `Pile ${place + 1}`, held !== null && h("small", cards(held))),
    );
  const about = { "aria-label": "The centre piles", class: `of${match.piles.length}` };
  return h("section.pile.centre", about, h("ol", match.piles.map(pile)));
}

export function layOut(match, paired) {
  const [first] = match.players;
  if (match.phase === "deal") {
    return banner(
      "note",
      "deal",
      [hand(), badge(first.pad)],
      `Deal ${first.cards} cards each`,
      h("p", `Lay out as shown. ${first.name}, slap your pad for the count.`),
      paired && button("Start", () => send({ do: "start" }), "go"),
    );
  }
  const taken = match.calls.filter((call) => call.call === "pile").slice(-match.piles.length);
  const slam = taken.find((call) => call.after_ms !== undefined);
  return banner(
    "good",
    `round${match.round}`,
    [sign("good"), slam && badge(match.players[slam.seat].pad)],
    `Round ${match.round}`,
    taken.map((call) => h("p", call.said)),
    h("p.why", "Shuffle and lay out. Then everyone slap your pad."),
    paired && slam && link("Photo finish", `#/matches/${match.number}/${slam.t}`, "quiet"),
  );
}

const naming = (label, ...words) => button(label, () => remember({ fix: "pick", words }));

function answers({ question: { reason, pile }, players }) {
  const each = (verb, ...more) =>
    players.map(({ name, pad }) => button([badge(pad), name], () => correct(verb, name, ...more)));
  const dismiss = (label) => button(label, () => correct("dismiss"));
  if (reason === "who-is-out") return [each("out"), dismiss("Nobody")];
  if (reason === "counts")
    return [button("Count the cards", () => remember({ fix: "count" })), dismiss("They are right")];
  if (reason === "no-shout") return [each("award", pile), dismiss("Nobody")];
  if (!pile) return [each("award"), dismiss("Nobody")];
  return [
    button("It fits", () =>
      reason === "does-it-fit" ? correct("allow", pile) : correct("dismiss"),
    ),
    naming("Name the card", "top", pile),
  ];
}

export const slamQuestion = (match, paired) =>
  banner(
    "ask",
    "question",
    sign("ask"),
    match.question.said.startsWith("Stop!") ? "Stop!" : "Check!",
    h("p", match.question.said.replace(/^Stop! /, "")),
    paired && h(".row", answers(match)),
  );

export function slamFixes(match) {
  const { fix, words } = state.local;
  if (fix === "pick") return pickCard(match, words);
  const { players, piles, laying_out, round } = match;
  const playing = match.phase === "play";
  const pile = ({ top, strays }, place) =>
    top.length > 0 &&
    section(
      `Pile ${place + 1}`,
      h(".picks", card(match.deck, [...top, ...strays].at(-1))),
      h(
        ".row",
        naming("It is another card", "top", place + 1),
        strays.length > 0 && button("It fits", () => done("allow", place + 1)),
        players.map(({ name }) => naming(`I missed ${name}'s card`, "play", name, place + 1)),
      ),
    );
  const slammed = !playing || (laying_out && round > 1);
  return page(
    "fix",
    "Put it right",
    slammed && section("The first to slam was", byPlayer(players, "award")),
    playing &&
      !laying_out && [piles.map(pile), section("This player is out", byPlayer(players, "out"))],
    lastResorts(playing),
    back(),
  );
}
