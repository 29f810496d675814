import { badge, padsOnly } from "./art.js";
import { pairingPage } from "./client.js";
import { go, remember, send, state } from "./state.js";
import { button, html, link, page, warning } from "./ui.js";

const STEPS = /** @type {const} */ ([
  ["devices", "Devices"],
  ["camera", "Camera"],
  ["seats", "Seats"],
  ["deck", "Cards"],
  ["rules", "Rules"],
  ["practice", "Practice"],
]);

const FOR_CARDS = ["camera", "deck", "practice"];

export const banner = (kind, key, pictures, headline, lines) => html`
  <section class="call ${kind}" key=${key}>
    <div class="centred pictures">${pictures}</div>
    <div class="words">${headline && html`<h2>${headline}</h2>`}${lines}</div>
  </section>`;

// A page of the set-up, under the list of its steps.
export function step(title, body) {
  const { stage: key, event, paired } = state.view ?? {};
  const current = key === "teach" || key === "review" ? "deck" : key;
  const needless = [
    ...(paired?.simulated ? ["devices"] : []),
    ...(paired?.set_up.preferences.camera === "none" ? FOR_CARDS : []),
  ];
  const needed = STEPS.filter(([stage]) => !needless.includes(stage));
  const steps = needed.map(([stage, label], place) =>
    button(html`<b>${place + 1}</b> <span>${label}</span>`, () => go(stage), "", {
      "aria-current": stage === current ? "step" : null,
      "aria-label": `${place + 1} ${label}`,
    }),
  );
  const firstScreen = current === needed[0][0] && !paired?.set_up.preferences.set_up;
  const mayJoin = firstScreen && !event && paired?.may_join;
  return html`
    <main class="page" key=${key}>
      <nav class="centred steps" aria-label="Set-up">${steps}</nav>
      <h1 tabindex="-1">${title}</h1>
      ${body}
      ${event && button("Back to the event", () => go("home"))}
      ${mayJoin && link("Join a tournament", "#/join", "quiet")}
    </main>`;
}

/** @param {Table.SetUpView} setUp */
export const troubles = (setUp) => Object.values(setUp.troubles).map((it) => warning(it, "alert"));

// Buttons that delete something once asked twice. `others` stand beside the first.
export function deleter(key, remove, others) {
  const ask = (deleting) => remember({ deleting });
  if (state.local.deleting !== key) return [others, button("Delete", () => ask(key), "quiet")];
  const confirm = () => remove().then(() => ask(null));
  return [button("Keep", () => ask(null)), button("Delete for good", confirm, "danger")];
}

const TITLE = html`<img class="logo" src="/static/icon.svg" alt="" />slapref`;

export const rollLine = (name, pad, ...more) =>
  html`<li class="line">${badge(pad)}<span class="wide">${name}</span>${more}</li>`;
export const roll = (lines) => html`<ul class="roll">${lines}</ul>`;

export const waiting = (why) =>
  page("waiting", TITLE, html`${padsOnly()}<p class="lead">${why}</p>`);

const TO_PAIR = `To run the game from here, scan the QR code or give the PIN. Both are shown where
  slapref was started.`;
export const pairing = () => pairingPage(TITLE, TO_PAIR, "Just watch");

/** @param {Table.PairedView} paired */
export function home({ set_up, may_join, simulated }) {
  const sees = set_up.preferences.camera !== "none";
  const body = html`
    ${troubles(set_up)}
    ${roll(set_up.preferences.players.map(({ name, pad }) => rollLine(name, pad)))}
    ${button("Play", () => send({ do: "deal" }), "go big")}
    <div class="menu">
      ${button("Players", () => go("seats"))}
      ${button("Game and rules", () => go("rules"))}
      ${sees && [button("Cards", () => go("deck")), button("Camera", () => go("camera"))]}
      ${!simulated && button("Devices", () => go("devices"))}
      ${link("Sound", "#/sound")}
      ${link("Past matches", "#/matches")}
      ${link("Add a phone or a TV", "#/invite")}
      ${button("Doctor", () => go("doctor"))}
      ${may_join && link("Join a tournament", "#/join")}
    </div>`;
  return page("home", TITLE, body);
}

/** @param {Table.PairedView} paired */
export function offer(paired) {
  const body = html`
    <p class="lead">It was cut short. Every call that was made is kept.</p>
    ${roll(paired.offer.map(([name, pad]) => rollLine(name, pad)))}
    ${button("Go on with it", () => send({ do: "resume" }), "go big")}
    ${button("Start afresh", () => go("home"))}`;
  return page("offer", "Go on with the last game?", body);
}
