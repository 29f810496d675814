import { camera } from "./aim.js";
import { element, refused, start } from "./client.js";
import { invite } from "./codes.js";
import { deck } from "./decks.js";
import { devices } from "./devices.js";
import { doctor } from "./doctor.js";
import { betweenGames, join, signature } from "./event.js";
import { photoFinish } from "./finish.js";
import { game } from "./game.js";
import { gameStep, howToPlay } from "./guide.js";
import { history, summary } from "./history.js";
import { header, home, offer, pairing, waiting } from "./home.js";
import { followPads } from "./page_pads.js";
import { closePage, followStage } from "./place.js";
import { playersPage } from "./players.js";
import { practice } from "./practice.js";
import { rules } from "./rules.js";
import { seats } from "./seats.js";
import { followSound, keepVoice, soundPage } from "./sound.js";
import { keepOwnChanges, state } from "./state.js";
import { review, teach } from "./teach.js";
import { last } from "./ui.js";

const STEPS = {
  devices,
  camera,
  seats,
  game: gameStep,
  deck,
  teach,
  review,
  rules,
  practice,
  doctor,
};
const watching = location.pathname === "/watch";

function screen() {
  const { view } = state;
  const [, page, number, t] = location.hash.split("/");
  if (!view) return waiting("Looking for the referee…");
  const { stage, match, event, paired } = view;
  if (page === "pair" && !paired) return pairing();
  if (page === "how" && (match || paired)) return howToPlay(view);
  if (watching || !paired) {
    if (match) return game(view, match, watching);
    if (!watching) return pairing();
    return event ? betweenGames(event, paired, false) : waiting("The game is being set up.");
  }
  if (state.unsigned.length) return signature();
  if (page === "join") return join();
  if (page === "invite") return invite(paired.set_up, match);
  if (page === "sound") return soundPage(paired.set_up);
  if (page === "players") return playersPage(number, t);
  if (page === "matches" && number === "before") return history(t);
  if (page === "matches") return t ? photoFinish(number, t) : number ? summary(number) : history();
  if (stage === "match" && match) return game(view, match, false);
  if (stage === "offer") return offer(paired);
  if (stage in STEPS) return STEPS[stage](paired.set_up);
  return event ? betweenGames(event, paired, true) : home(paired);
}

/** @param {Table.MatchView} match */
function forScreenReader({ banner, calls }) {
  if (banner.kind === "hint") return [banner.headline, ...banner.lines].join(" ");
  return last(Object.values(calls))?.said ?? "";
}

/** @param {Table.View} view */
function receive(view) {
  const { view: old } = state;
  const { match, paired } = view;
  const [refusals = 0, why = ""] = paired?.error ?? [];
  const isRefused = refusals > (old?.paired?.error[0] ?? refusals);
  if (isRefused) refused(why);
  if (paired) keepOwnChanges(paired, isRefused);
  const said = match ? forScreenReader(match) : "";
  if (element("spoken").textContent !== said) element("spoken").textContent = said;
  state.view = view;
  if (location.hash === "#/pair" ? paired : location.hash === "#/join" && view.event) closePage();
  followStage(old, isRefused);
  keepVoice(old?.paired?.sound);
  followSound();
  followPads();
}

start("the referee", screen, receive, header);
