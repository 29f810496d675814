// The game screen. It is never told whether the pile can be slapped, so it cannot hint.

import { badge, card, crown, hand, sign, slice, stack } from "./art.js";
import { button, cards, h } from "./dom.js";
import { challenged, challengeNews, eventFooter } from "./event.js";
import { counts, fixes } from "./fix.js";
import { banner, troubles } from "./home.js";
import { centre, layOut, slamFixes, slamQuestion } from "./slam.js";
import { correct, go, remember, send, sendSigned, state } from "./state.js";
import { link } from "./ui.js";
import { KEYS, milliseconds, minutes, told } from "./words.js";

const SIGNS = {
  pile: "good",
  winner: "good",
  count: "good",
  "slip-slap": "bad",
  illegal: "bad",
  tie: "level",
  ask: "ask",
};

function player({ name, pad, cards: held, out, waiting }, seat, match, keys) {
  const turn = seat === match.turn;
  const owes = turn && match.owed > 0;
  const flag =
    seat === match.winner
      ? [crown(), "Wins!"]
      : out
        ? "Out"
        : waiting
          ? [hand(), match.laying_out ? "Ready" : "Stuck"]
          : turn && [hand(), owes ? `Owes ${match.owed}` : "Your turn"];
  return h(
    "li.player",
    {
      class: `${turn || seat === match.winner ? "turn" : ""} ${out ? "out" : ""}`,
      "aria-current": turn && "true",
    },
    h(".name", badge(pad), h("b", name), keys && h("kbd", KEYS[pad])),
    h(".held", stack(held, match.deck), h("b", held), h("span.unseen", " cards")),
    h(
      ".flag",
      flag,
      owes && Array.from({ length: Math.min(4, match.owed) }, () => slice(match.deck)),
    ),
  );
}

// A pile that was just won stays in view until the next card: it is the call's reason, in pictures.
function pile({ top, deck, pile, calls }) {
  const won = !pile && calls.findLast((call) => call.call === "pile");
  const lying = (won ? won.shown : top).slice(-3);
  const picture = (kind, place) => h(`li.deep${lying.length - place}`, card(deck, kind));
  return h(
    "section.pile",
    { "aria-label": "The pile, with its top card last", class: won && "won" },
    h("ol", lying.length ? lying.map(picture) : h("li.bare", slice(deck))),
    h("p", won ? `${cards(won.cards)} to ${won.player}` : `${cards(pile)} on the pile`),
  );
}

function lastCall(match, paired) {
  const call = match.calls.findLast((one) => one.call !== "out" || one === match.calls[0]);
  if (!call)
    return banner(
      "stale",
      "none",
      hand(),
      "",
      h("p", match.piles ? "Play!" : `${match.players[match.turn].name}, flip a card.`),
    );
  const { headline, rest, why } = told(call);
  const seats = call.seat === null ? call.seats : [call.seat];
  const margin =
    call.margin_ms !== undefined &&
    call.call === "pile" &&
    ` First by ${milliseconds(call.margin_ms)}.`;
  const kind = SIGNS[call.call] ?? "note";
  const filmed = match.calls.findLast((one) => one.filmed);
  return banner(
    match.stale && !match.piles?.some((pile) => pile.strays.length) ? "stale" : kind,
    call.id,
    [sign(kind), seats.map((seat) => badge(match.players[seat].pad))],
    headline,
    h("p", rest),
    h("p.why", why, margin),
    paired && filmed && link("Photo finish", `#/matches/${match.number}/${filmed.t}`, "quiet"),
  );
}

function question(match, paired) {
  const { said, reason } = match.question;
  const answer = ({ name, pad }) => button([badge(pad), name], () => correct("award", name));
  return banner(
    "ask",
    "question",
    sign("ask"),
    "Stop!",
    h("p", said.replace(/^Stop! /, "")),
    reason !== "pile-taken" &&
      h(
        "p.why",
        state.view.event
          ? "Call the steward, or play on."
          : "Slap your pad twice to take it, or play on.",
      ),
    paired &&
      h(
        ".row",
        match.players.map(answer),
        button("Nobody", () => correct("dismiss")),
        reason === "unread-card" && button("Name the card", () => remember({ fix: "name" })),
      ),
  );
}

function dealing(match, paired) {
  const [leader] = match.players;
  const spare =
    match.pile > 0 && `Lay the other ${match.pile > 1 ? match.pile : "one"} face up on the pile. `;
  return banner(
    "note",
    "deal",
    [hand(), badge(leader.pad)],
    `Deal ${leader.cards} cards each`,
    h(
      "p",
      !match.munchers && !match.deck.startsWith("standard") && "Leave out the Munchers. ",
      spare,
      `${leader.name}, slap your pad to start.`,
    ),
    paired && button("Start", () => send({ do: "start" }), "go"),
  );
}

function paused(match, paired) {
  const { counting, players, turn } = match;
  const how = counting
    ? `${players[counting.seat].name}, slap once for each card you hold: ${counting.cards}`
    : `Check your counts. ${players[turn]?.name ?? "Anyone"}, slap your pad to play on.`;
  return banner(
    "note",
    "paused",
    sign("pause"),
    counting ? "Count your cards" : "Paused",
    h("p", how),
    paired &&
      h(
        ".row",
        button("Count the cards", () => remember({ fix: "count" })),
        button("Play on", () => correct("resume"), "go"),
      ),
  );
}

function ending(match, { paired, recorded, event }) {
  const winner = match.players[match.winner];
  const final = event?.final_in_s ? `Final in ${event.final_in_s} s, unless challenged.` : "";
  return banner(
    "good",
    "over",
    winner ? [crown(), badge(winner.pad)] : sign("level"),
    winner ? `${winner.name} wins!` : "A draw!",
    h("p.why", event ? final : winner && "Slap twice for a rematch."),
    paired &&
      h(
        ".row",
        event
          ? button("Confirm the result", () => sendSigned({ do: "confirm" }), "go")
          : !recorded && button("Rematch", () => send({ do: "rematch" }), "go"),
        link("How it went", `#/matches/${match.number}`),
      ),
  );
}

function news(view) {
  const { match, paired, event } = view;
  const challenge = event?.challenges && challengeNews(view);
  if (challenge) return challenge;
  if (match.phase === "deal") return (match.piles ? layOut : dealing)(match, paired);
  if (match.phase === "over") return ending(match, view);
  if (match.question) return (match.piles ? slamQuestion : question)(match, paired);
  if (match.paused) return paused(match, paired);
  if (match.laying_out) return layOut(match, paired);
  if (match.hint)
    return banner(
      "ask",
      "hint",
      [hand(), sign("bad")],
      "Pads only!",
      h("p", "Slap your pad, not the cards."),
    );
  return lastCall(match, paired);
}

function controls({ match, paired, watching, recorded, event }) {
  if (!paired) return !watching && link("Pair to take control", "#/pair", "quiet");
  const open = () => {
    if (match.phase === "play" && !match.paused) correct("pause");
    remember({ fix: "menu" });
  };
  return [
    match.phase === "play" && !match.paused && button("Pause", () => correct("pause")),
    match.phase !== "deal" && [button("Undo", () => correct("undo")), button("Put right", open)],
    match.phase !== "play" && !recorded && !event && button("Menu", () => go("home")),
  ];
}

export function game(view) {
  const { match, paired } = view;
  const { fix } = state.local;
  if (paired && view.event?.challenges?.open) return challenged(view);
  if (paired && fix)
    return fix === "count" ? counts(match) : (match.piles ? slamFixes : fixes)(match);
  const keys = view.pads?.kind === "keyboard";
  return h(
    "main.game",
    { "data-key": "game" },
    h("h1.unseen", { tabindex: -1 }, "The game"),
    h(
      "ol.players",
      { class: `of${match.players.length}` },
      match.players.map((one, seat) => player(one, seat, match, keys)),
    ),
    (match.piles ? centre : pile)(match),
    news(view),
    h(
      "footer",
      troubles(view),
      match.left_s !== null && h("b.clock", { role: "timer" }, minutes(match.left_s)),
      view.event && eventFooter(view),
      controls(view),
    ),
  );
}
