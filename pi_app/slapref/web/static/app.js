import { client, element, forget, start } from "./client.js";
import { camera, seats } from "./devices.js";
import { doctor } from "./doctor.js";
import { betweenGames, join, signature } from "./event.js";
import { photoFinish } from "./finish.js";
import { game } from "./game.js";
import { history, summary } from "./history.js";
import { home, invite, offer, pairing, waiting } from "./home.js";
import { practice, rules } from "./rules.js";
import { KEYS, keepOwnChanges, send, state } from "./state.js";
import { deck, review, teach } from "./teach.js";

const STEPS = { camera, seats, deck, teach, review, rules, practice, doctor };
const watching = location.pathname === "/watch";

function screen() {
  const { view } = state;
  const [, page, number, t] = location.hash.split("/");
  if (!view) return waiting("Looking for the referee…");
  const { stage, match, event, paired } = view;
  if (page === "pair" && !paired) return pairing();
  if (watching || !paired) {
    if (match) return game(view, match, watching);
    if (!watching) return pairing();
    return event ? betweenGames(event, paired, false) : waiting("The game is being set up.");
  }
  if (state.unsigned.length) return signature();
  if (page === "join") return join();
  if (page === "invite") return invite();
  if (page === "matches") return t ? photoFinish(number, t) : number ? summary(number) : history();
  if (stage === "match" && match) return game(view, match, false);
  if (stage === "offer") return offer(paired);
  if (stage in STEPS) return STEPS[stage](paired.set_up, paired.simulated);
  return event ? betweenGames(event, paired, true) : home(paired);
}

/** @param {Table.MatchView} match */
function forScreenReader({ banner, calls }) {
  if (banner.kind === "hint") return [banner.headline, ...banner.lines].join(" ");
  return Object.values(calls).at(-1)?.said ?? "";
}

/** @param {Table.View} view */
function receive(view) {
  const { view: old } = state;
  const { stage, match, paired } = view;
  if (paired) keepOwnChanges(paired);
  if (paired && old?.paired && paired.error[0] > old.paired.error[0])
    client.error = paired.error[1];
  if (old?.stage !== stage || old?.match?.number !== match?.number) {
    Object.assign(state, { local: {}, unsigned: [] });
    forget();
  }
  const said = match ? forScreenReader(match) : "";
  if (element("spoken").textContent !== said) element("spoken").textContent = said;
  state.view = view;
}

// The browser's own stamp goes with each key, so the network cannot reorder a race.
addEventListener("keydown", (event) => {
  const name = event.code.replace(/^(Key|Digit)/, "");
  const pad = /^[1-8]$/.test(name) ? Number(name) - 1 : [...KEYS].indexOf(event.key.toUpperCase());
  const typing = document.activeElement?.matches("input[type=text], input[type=password], select");
  const plain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  const keys = !watching && state.view?.paired?.set_up.pads.kind === "keyboard";
  if (keys && pad >= 0 && plain && !typing) send({ do: "key", pad, ms: event.timeStamp });
});

addEventListener("hashchange", () => {
  state.local = {};
  forget();
});

start("the referee", screen, receive);
