import { client, start } from "./client.js";
import { camera, seats } from "./devices.js";
import { doctor } from "./doctor.js";
import { betweenGames, join, signature } from "./event.js";
import { photoFinish } from "./finish.js";
import { game } from "./game.js";
import { history, summary } from "./history.js";
import { home, invite, offer, pairing, waiting } from "./home.js";
import { practice, rules } from "./rules.js";
import { forget, send, state, withOwnChanges } from "./state.js";
import { deck, review, teach } from "./teach.js";
import { KEYS } from "./words.js";

const STAGES = {
  home,
  offer,
  camera,
  seats,
  deck,
  teach,
  review,
  rules,
  practice,
  doctor,
  match: game,
};
const watching = location.pathname === "/watch";

function screen(view) {
  const [, page, number, t] = location.hash.split("/");
  if (!view) return waiting("Looking for the referee…");
  if (page === "pair" && !view.paired) return pairing();
  if (watching || !view.paired) {
    if (view.match) return game({ ...view, paired: false, watching });
    if (view.event && watching) return betweenGames({ ...view, paired: false });
    return watching ? waiting("The game is being set up.") : pairing();
  }
  if (state.unsigned.length) return signature();
  if (page === "join") return join();
  if (page === "invite") return invite();
  if (page === "matches") return t ? photoFinish(number, t) : number ? summary(number) : history();
  if (view.event && view.stage === "home") return betweenGames(view);
  return STAGES[view.stage](view);
}

function receive(view) {
  const old = state.view;
  if (old?.error && view.error?.[0] > old.error[0]) client.error = view.error[1];
  if (old?.stage !== view.stage || old?.match?.number !== view.match?.number) {
    Object.assign(state, { local: {}, unsigned: [] });
    forget();
  }
  const spoken = document.getElementById("spoken");
  const said = view.match?.hint || view.match?.calls.at(-1)?.said || "";
  if (spoken.textContent !== said) spoken.textContent = said;
  state.view = withOwnChanges(view);
}

// The browser's own stamp goes with each key, so the network cannot reorder a race.
addEventListener("keydown", (event) => {
  const name = event.code.replace(/^(Key|Digit)/, "");
  const pad = /^[1-8]$/.test(name) ? name - 1 : [...KEYS].indexOf(event.key.toUpperCase());
  const typing = event.target.matches("input[type=text], input[type=password], select");
  const plain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  if (pad >= 0 && plain && !typing && !watching && state.view?.pads?.kind === "keyboard") {
    send({ do: "key", pad, ms: event.timeStamp });
  }
});

addEventListener("hashchange", () => {
  state.local = {};
  forget();
});

start("the referee", () => screen(state.view), receive);
