// The game screen. It is never told whether the pile can be slapped, so it cannot hint.

import { badge, card, crown, hand, layout, named, sign, slice, stack } from "./art.js";
import { coaching } from "./coach.js";
import { challenged, challengeNews, eventFooter } from "./event.js";
import { fitting } from "./fit.js";
import { choiceButton, corrections, countButton, seatingButton } from "./fix.js";
import { banner, troubles } from "./home.js";
import { withShortNames } from "./names.js";
import { marked, pictures } from "./pictures.js";
import { leaveFor, openScreen } from "./place.js";
import { afterGame } from "./player_parts.js";
import { tapToHear } from "./sound.js";
import { correct, KEYS, send, sendSigned, state } from "./state.js";
import { coverTaps } from "./taps.js";
import { button, count, html, last, link, minutes, row, warning } from "./ui.js";

const fitted = fitting(".player > *", ".notices", ".call", ".pile");
coverTaps(() => state.view?.match && !location.hash.startsWith("#/"));

/** @param {Table.MatchView} match @param {number} seat */
function flag({ players, winner, turn, screen, deck }, seat) {
  if (seat === winner) return [crown(), "Wins!"];
  if (players[seat].away) return players[seat].out ? "Not playing" : "Sitting out";
  if (players[seat].out) return "Out";
  if (players[seat].waiting) return [hand(), screen.guides.length ? "Ready" : "Stuck"];
  if (seat !== turn) return null;
  if (!screen.owed) return [hand(), "Your turn"];
  const owed = Array.from({ length: Math.min(4, screen.owed) }, () => slice(deck));
  return [`Owes ${screen.owed}`, owed];
}

/** @param {Table.MatchView} match */
function players(match, keys) {
  const number = (cards) => html`<b>${cards}</b><span class="unseen"> cards</span>`;
  const held = (pad, cards) => [
    badge(pad),
    keys ? html`<kbd>${KEYS[pad]}</kbd>` : match.counts_cards && stack(cards, match.deck),
    match.counts_cards && number(cards),
  ];
  const items = match.players.map(
    ({ name, pad, cards, out }, seat) => html`
      <li
        class="player ${[match.turn, match.winner].includes(seat) ? "chosen" : ""} ${out ? "out" : ""}"
        aria-current=${seat === match.turn ? "true" : null}
      >
        <div class="name"><b>${name}</b></div>
        <div class="held">${held(pad, cards)}</div>
        <div class="flag">${flag(match, seat)}</div>
      </li>`,
  );
  return html`<ol class="players of${items.length}">${items}</ol>`;
}

// A pile that was just won stays in view until the next card: it is the call's reason, in pictures.
/** @param {Table.MatchView} match */
function onePile({ screen, deck, pile, calls, players }) {
  const { cards, unsure } = screen.piles[0];
  const stands = ({ call, overruled }) => call === "pile" && !overruled;
  const won = pile ? null : last(Object.values(calls).filter(stands));
  const lying = (won ? won.shown : cards).slice(-Math.max(3, ...(won?.matched ?? [])));
  const picture = (kind, place) => {
    const depth = lying.length - place;
    let face = marked(card(deck, kind), won?.matched.includes(depth) ? "good" : null);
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

const hasEnding = ({ phase }) => phase === "over" && !state.view?.event;

/** @param {Table.MatchView} match */
function middle(match, inControl) {
  if (!match.counts_cards) return null;
  if (hasEnding(match)) return html`<div class="pile ending">${afterGame(match, inControl)}</div>`;
  if (match.screen.guides.length) return layoutGuides(match);
  return match.screen.piles.length > 1 ? severalPiles(match) : onePile(match);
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
  const { kind, tone, headline, lines, why, number, stale } = match.banner;
  const finalIn = kind === "over" && view.event?.final_in_s;
  const small = finalIn ? `Final in ${finalIn} s, unless challenged.` : why;
  const body = html`
    ${lines.map((line) => html`<p>${line}</p>`)}
    ${small && html`<p class="why">${small}</p>`}
    ${inControl && bannerButtons(view, match)}`;
  const kinds = `${stale ? "stale" : tone} of-${kind}`;
  return banner(kinds, `${kind} ${number}`, pictures(match), headline, body);
}

// Every control keeps its place through the whole match, and is only ever disabled.
/** @param {Table.View} view @param {Table.MatchView} match */
function controls({ event, paired }, match) {
  const { phase, paused, counts_cards } = match;
  const face = (icon, label) => [named(icon), html`<span>${label}</span>`];
  const control = (icon, label, act, enabled) =>
    button(face(icon, label), act, "", { disabled: !enabled });
  const playing = counts_cards && phase === "play" && !paused;
  const pause = () => playing && correct("pause");
  const putRight = () => {
    pause();
    openScreen({ fix: "menu" });
  };
  const dealt = phase !== "deal";
  const forCards = [
    control("stop", "Pause", pause, playing),
    control("undo", "Undo", () => correct("undo"), dealt),
    control("mend", "Put right", putRight, dealt),
    // At an event only an official may pause.
    link(face("book", "How to play"), "#/how", "", { onclick: () => !event && pause() }),
  ];
  const way = event
    ? control("flag", "Challenge", () => send({ do: "challenge" }), dealt)
    : control("menu", "Menu", () => leaveFor("home"), !paired?.recorded);
  return html`
    <footer class="controls">
      ${counts_cards && forCards}${link(face("sound", "Sound"), "#/sound")}${way}
    </footer>`;
}

// A phone that is lost can be brought back without leaving the game.
/** @param {Table.SetUpView} setUp @param {Table.MatchView} match */
function deviceNotices({ preferences, pads, troubles }, { phase, paused, counts_cards, players }) {
  const stopped = paused || phase !== "play" || !counts_cards;
  const inBrowsers = ["phones", "tablet"].includes(pads.kind);
  const absent = inBrowsers && players.some(({ pad }) => !pads.in_browsers.includes(pad));
  const blind = preferences.camera === "phone" && (stopped || troubles.camera);
  const [fault, ...others] = pads.faults;
  const more = others.length ? ` Then check ${count(others.length, "more pad")}.` : "";
  return [
    fault && warning(`${fault}${more}`, "status"),
    (absent || blind) && link("Show the codes", "#/invite"),
    tapToHear(),
  ];
}

/** @param {Table.View} view @param {Table.MatchView} match */
const notices = ({ event, paired }, match, watching) => html`
  <div class="notices">
    ${paired && troubles(paired.set_up)}
    ${match.miscount && warning(`${match.miscount} Count the cards.`, "status")}
    ${paired && !watching && deviceNotices(paired.set_up, match)}
    ${event && eventFooter(event)}
    ${match.left_s !== null && html`<b class="clock" role="timer">${minutes(match.left_s)}</b>`}
    ${match.tie_ms && html`<span>Slaps within ${match.tie_ms} ms tie.</span>`}
    ${!paired && !watching && link("Pair to take control", "#/pair", "quiet")}
  </div>`;

/** @param {Table.View} whole @param {Table.MatchView} dealt */
export function game(whole, dealt, watching) {
  const names = dealt.players.map(({ name }) => name);
  const [view, match] = withShortNames(/** @type {const} */ ([whole, dealt]), names);
  const { event, paired } = view;
  const inControl = paired && !watching;
  if (inControl && event?.challenges?.open) return challenged(match.number, event.challenges.open);
  if (inControl && state.local.fix) return corrections(match);
  const challenge = event?.challenges && challengeNews(match, event.challenges, inControl);
  return html`
    <main class="game ${hasEnding(match) ? "ended" : ""} ${match.counts_cards ? "" : "buzzer"}" key="game" ref=${fitted}>
      <h1 class="unseen" tabindex="-1">The game</h1>
      ${players(match, paired?.set_up.pads.kind === "keyboard")}
      <div class="middle">
        <div class="felt">${notices(view, match, watching)}${middle(match, inControl)}</div>
        ${challenge || coaching(view, inControl) || news(view, match, inControl)}
      </div>
      ${inControl && controls(view, match)}
    </main>`;
}
