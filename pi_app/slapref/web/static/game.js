// The game screen. It is never told whether the pile can be slapped, so it cannot hint.

import { badge, card, crown, hand, layout, sign, slice, stack } from "./art.js";
import { challenged, challengeNews, eventFooter } from "./event.js";
import { choiceButton, corrections, countButton, seatingButton } from "./fix.js";
import { banner, troubles } from "./home.js";
import { tapToHear } from "./sound.js";
import { correct, go, KEYS, remember, send, sendSigned, state } from "./state.js";
import { button, count, html, last, link, minutes, row, warning } from "./ui.js";

/** @param {Table.MatchView} match @param {number} seat */
function flag({ players, winner, turn, screen, deck }, seat) {
  if (seat === winner) return [crown(), "Wins!"];
  if (players[seat].away) return players[seat].out ? "Not playing" : "Sitting out";
  if (players[seat].out) return "Out";
  if (players[seat].waiting) return [hand(), screen.guides.length ? "Ready" : "Stuck"];
  if (seat !== turn) return null;
  if (!screen.owed) return [hand(), "Your turn"];
  const owed = Array.from({ length: Math.min(4, screen.owed) }, () => slice(deck));
  return [hand(), `Owes ${screen.owed}`, owed];
}

/** @param {Table.MatchView} match */
function players(match, keys) {
  const held = (cards) => html`
    <div class="line held">
      ${stack(cards, match.deck)}<b>${cards}</b><span class="unseen"> cards</span>
    </div>`;
  const items = match.players.map(
    ({ name, pad, cards, out }, seat) => html`
      <li
        class="player ${[match.turn, match.winner].includes(seat) ? "chosen" : ""} ${out ? "out" : ""}"
        aria-current=${seat === match.turn ? "true" : null}
      >
        <div class="line name">${badge(pad)}<b>${name}</b>${keys && html`<kbd>${KEYS[pad]}</kbd>`}</div>
        ${match.counts_cards && held(cards)}
        <div class="centred flag">${flag(match, seat)}</div>
      </li>`,
  );
  return html`<ol class="players of${items.length}">${items}</ol>`;
}

// A pile that was just won stays in view until the next card: it is the call's reason, in pictures.
/** @param {Table.MatchView} match */
function onePile({ screen, deck, pile, calls, players }) {
  const { cards, unsure } = screen.piles[0];
  const stands = ({ call, overruled }) => call === "pile" && !overruled;
  const won = !pile && last(Object.values(calls).filter(stands));
  const lying = (won ? won.shown : cards).slice(-3);
  const picture = (kind, place) => {
    const depth = lying.length - place;
    let face = card(deck, kind);
    if (unsure && depth === 1) face = html`<div class="stray">${face}${sign("ask")}</div>`;
    return html`<li class="deep${depth}">${face}</li>`;
  };
  let caption = `${count(pile, "card")} on the pile`;
  if (won) caption = `${count(won.cards, "card")} to ${players[won.seats[0]].name}`;
  else if (unsure) caption = unsure > 1 ? `Under ${count(unsure - 1, "card")}` : "The top card";
  return html`
    <section class="pile ${won ? "won" : ""}" aria-label="The pile, with its top card last">
      <ol class="line">${lying.length ? lying.map(picture) : html`<li class="bare">${slice(deck)}</li>`}</ol>
      <p>${caption}</p>
    </section>`;
}

/** @param {Table.MatchView} match */
function severalPiles({ screen, deck }) {
  const piles = screen.piles.map(({ cards, stray, size }, place) => {
    let top = card(deck, last(cards));
    if (stray) top = html`<div class="stray">${top}${sign("bad")}</div>`;
    if (!cards.length) top = html`<div class="bare">${slice(deck)}</div>`;
    const held = size !== null && html`<small>${count(size, "card")}</small>`;
    return html`<li>${top}<p>Pile ${place + 1}${held}</p></li>`;
  });
  return html`
    <section class="pile centre of${piles.length}" aria-label="The centre piles">
      <ol class="line">${piles}</ol>
    </section>`;
}

/** @param {Table.MatchView} match */
function layoutGuides({ screen, players }) {
  const guides = screen.guides.map(
    ({ heaps, stock }, seat) => html`
      <li>
        <b>${badge(players[seat].pad)} ${players[seat].name}</b>
        <div role="img" aria-label="Piles of ${heaps.join(", ")}">${layout(heaps)}</div>
        <p>${stock}</p>
      </li>`,
  );
  return html`
    <section class="pile guides of${guides.length}" aria-label="How to lay out">
      <ul>${guides}</ul>
    </section>`;
}

/** @param {Table.MatchView} match */
function middle(match) {
  if (!match.counts_cards) return null;
  if (match.screen.guides.length) return layoutGuides(match);
  return match.screen.piles.length > 1 ? severalPiles(match) : onePile(match);
}

/** @param {Table.MatchView} match */
function bannerPicture({ banner: { kind, tone }, winner }) {
  if (kind === "deal" || kind === "none") return hand();
  if (kind === "over") return winner === null ? sign("level") : crown();
  if (kind === "paused" || kind === "counting") return sign("pause");
  if (kind === "hint") return [hand(), sign("bad")];
  return sign(tone);
}

/** @param {Table.View} view @param {Table.MatchView} match */
function bannerButtons({ event, paired }, match) {
  const { kind, photo_finish } = match.banner;
  if (kind === "deal") return button("Start", () => send({ do: "start" }), "go");
  const playOn = match.paused && button("Play on", () => correct("resume"), "go");
  const answers = match.screen.answers.map((it) => choiceButton(match, it));
  if (kind === "question") return row(answers, playOn);
  if (kind === "paused" || kind === "counting")
    return row(countButton(), !event && seatingButton(match), playOn);
  if (kind === "over") {
    const confirm = button("Confirm the result", () => sendSigned({ do: "confirm" }), "go");
    const rematch = !paired?.recorded && button("Rematch", () => send({ do: "rematch" }), "go");
    return row(event ? confirm : rematch, link("How it went", `#/matches/${match.number}`));
  }
  if (photo_finish === null) return null;
  return link("Photo finish", `#/matches/${match.number}/${photo_finish}`, "quiet");
}

/** @param {Table.View} view @param {Table.MatchView} match */
function news(view, match, inControl) {
  const { kind, tone, headline, lines, why, seats, number, stale } = match.banner;
  const pictures = [bannerPicture(match), seats.map((seat) => badge(match.players[seat].pad))];
  const finalIn = kind === "over" && view.event?.final_in_s;
  const small = finalIn ? `Final in ${finalIn} s, unless challenged.` : why;
  const body = html`
    ${lines.map((line) => html`<p>${line}</p>`)}
    ${small && html`<p class="why">${small}</p>`}
    ${inControl && bannerButtons(view, match)}`;
  return banner(stale ? "stale" : tone, `${kind} ${number}`, pictures, headline, body);
}

/** @param {Table.View} view @param {Table.MatchView} match */
function controls({ event, paired }, { phase, paused, counts_cards }) {
  const menu = !paired?.recorded && !event && button("Menu", () => go("home"));
  if (!counts_cards) return menu;
  const playing = phase === "play" && !paused;
  const putRight = () => {
    if (playing) correct("pause");
    remember({ fix: "menu" });
  };
  return [
    // It keeps its place, or a second tap would land on Undo.
    phase === "play" && button("Pause", () => correct("pause"), "", { disabled: paused }),
    phase !== "deal" && [button("Undo", () => correct("undo")), button("Put right", putRight)],
    phase !== "play" && menu,
  ];
}

// A phone that is lost can be brought back without leaving the game.
/** @param {Table.SetUpView} setUp @param {Table.MatchView} match */
function deviceLinks({ preferences, pads, troubles }, { phase, paused, counts_cards, players }) {
  const stopped = paused || phase !== "play" || !counts_cards;
  const inBrowsers = ["phones", "tablet"].includes(pads.kind);
  const absent = inBrowsers && players.some(({ pad }) => !pads.in_browsers.includes(pad));
  const blind = preferences.camera === "phone" && (stopped || troubles.camera);
  return [
    pads.faults.map((fault) => warning(fault, "status")),
    (absent || blind) && link("Show the codes", "#/invite"),
    tapToHear() || link("Sound", "#/sound", "quiet"),
  ];
}

/** @param {Table.View} view @param {Table.MatchView} match */
export function game(view, match, watching) {
  const { event, paired } = view;
  const inControl = paired && !watching;
  if (inControl && event?.challenges?.open) return challenged(match.number, event.challenges.open);
  if (inControl && state.local.fix) return corrections(match);
  const challenge = event?.challenges && challengeNews(match, event.challenges, inControl);
  return html`
    <main class="game ${match.counts_cards ? "" : "buzzer"}" key="game">
      <h1 class="unseen" tabindex="-1">The game</h1>
      ${players(match, paired?.set_up.pads.kind === "keyboard")}
      ${middle(match)}
      ${challenge || news(view, match, inControl)}
      <footer class="centred">
        ${paired && troubles(paired.set_up)}
        ${match.miscount && warning(`${match.miscount} Count the cards.`, "status")}
        ${match.left_s !== null && html`<b class="clock" role="timer">${minutes(match.left_s)}</b>`}
        ${event && eventFooter(event, inControl && match.phase !== "deal")}
        ${match.tie_ms && html`<small>Slaps within ${match.tie_ms} ms tie.</small>`}
        ${inControl && [controls(view, match), deviceLinks(paired.set_up, match)]}
        ${!paired && !watching && link("Pair to take control", "#/pair", "quiet")}
      </footer>
    </main>`;
}
