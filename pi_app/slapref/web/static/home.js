import { badge, padsOnly } from "./art.js";
import { pair } from "./client.js";
import { go, loaded, send, state } from "./state.js";
import { button, field, html, input, link, page, submitted } from "./ui.js";

const STEPS = /** @type {const} */ ([
  ["camera", "Camera"],
  ["seats", "Seats"],
  ["deck", "Cards"],
  ["rules", "Rules"],
  ["practice", "Practice"],
]);

export const banner = (kind, key, pictures, headline, lines) => html`
  <section class="call ${kind}" key=${key}>
    <div class="pictures">${pictures}</div>
    <div class="words">${headline && html`<h2>${headline}</h2>`}${lines}</div>
  </section>`;

// A page of the set-up, under the list of its steps.
export function step(key, current, title, body) {
  const { event, paired } = state.view ?? {};
  const steps = STEPS.map(([stage, label], place) =>
    button(html`<b>${place + 1}</b> <span>${label}</span>`, () => go(stage), "", {
      "aria-current": stage === current ? "step" : null,
      "aria-label": `${place + 1} ${label}`,
    }),
  );
  const firstScreen = current === "camera" && !paired?.set_up.preferences.set_up;
  const mayJoin = firstScreen && !event && paired?.may_join;
  return html`
    <main class="page" key=${key}>
      <nav class="steps" aria-label="Set-up">${steps}</nav>
      <h1 tabindex="-1">${title}</h1>
      ${body}
      ${event && button("Back to the event", () => go("home"))}
      ${mayJoin && link("Join a tournament", "#/join", "quiet")}
    </main>`;
}

export const warning = (text) => html`<p class="warning" role="alert">${text}</p>`;
/** @param {Table.SetUpView} setUp */
export const troubles = (setUp) => Object.values(setUp.troubles).map(warning);

const TITLE = html`<img class="logo" src="/static/icon.svg" alt="" />slapref`;

const roll = (players) => html`
  <ul class="roll">
    ${players.map(([name, pad]) => html`<li>${badge(pad)}<span>${name}</span></li>`)}
  </ul>`;

export const waiting = (why) =>
  page("waiting", TITLE, html`${padsOnly()}<p class="lead">${why}</p>`);

export function pairing() {
  const givePin = async (data) => {
    if (!(await pair(data.get("pin")))) return;
    location.hash = "";
    location.reload();
  };
  const body = html`
    <p class="lead">
      To run the game from here, scan the QR code or give the PIN. Both are shown where slapref was
      started.
    </p>
    <form class="panel" onsubmit=${submitted(givePin)}>
      ${field("PIN", input("pin", { class: "pin", inputmode: "numeric" }))}
      <button class="go">Pair</button>
    </form>
    ${link("Just watch", "/watch")}`;
  return page("pair", TITLE, body);
}

export function invite() {
  const { pin = "", address = "" } = loaded("/api/pairing") ?? {};
  const body = html`
    <img class="code" src="/api/pairing.svg" alt="A QR code that pairs a phone" />
    <p class="lead">Scan this, or open <b>${address}</b> and give the PIN <b>${pin}</b>.</p>
    <p class="lead">A TV needs no PIN: <b>${address}/watch</b></p>
    ${link("Back", "#")}`;
  return page("invite", "Add a phone or a TV", body);
}

/** @param {Table.PairedView} paired */
export function home({ set_up, may_join }) {
  const body = html`
    ${troubles(set_up)}
    ${roll(set_up.preferences.players.map(({ name, pad }) => [name, pad]))}
    ${button("Play", () => send({ do: "deal" }), "go big")}
    <div class="menu">
      ${button("Players", () => go("seats"))}
      ${button("Game and rules", () => go("rules"))}
      ${button("Cards", () => go("deck"))}
      ${button("Camera", () => go("camera"))}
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
    ${roll(paired.offer)}
    ${button("Go on with it", () => send({ do: "resume" }), "go big")}
    ${button("Start afresh", () => go("home"))}`;
  return page("offer", "Go on with the last game?", body);
}
