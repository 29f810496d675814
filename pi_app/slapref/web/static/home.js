import { padsOnly } from "./art.js";
import { ask, pairingPage } from "./client.js";
import { playButtons } from "./coach.js";
import * as place from "./place.js";
import { tonight } from "./player_parts.js";
import { roll, rollLine } from "./roll.js";
import { go, send, state } from "./state.js";
import { button, html, link, page, row, warning } from "./ui.js";

const STEPS = /** @type {const} */ ([
  ["devices", "Devices"],
  ["camera", "Camera"],
  ["seats", "Seats"],
  ["game", "Game"],
  ["deck", "Cards"],
  ["rules", "Rules"],
  ["practice", "Practice"],
]);

const FOR_CARDS = ["camera", "game", "deck", "practice"];

export const banner = (kind, key, pictures, headline, lines) => html`
  <section class="call ${kind}" key=${key}>
    <div class="centred pictures">${pictures}</div>
    <div class="words">${headline && html`<h2>${headline}</h2>`}${lines}</div>
  </section>`;

// Every other screen has Back and Home above it.
const AT_THE_TOP = ["home", "event", "game", "challenged", "offer", "waiting", "pair"];

export function header(key) {
  const { match, paired } = state.view ?? {};
  const isFirst = AT_THE_TOP.includes(key) && !(key === "pair" && match);
  if (isFirst || (!paired && !match)) return null;
  return html`
    <nav class="ways" key="ways" aria-label="Back and home">
      ${button("Back", place.back, "way-back")}
      ${button(match ? "The game" : "Home", place.home)}
    </nav>`;
}

// The steps that this table needs, and the place among them of the one that is shown.
function neededSteps() {
  const { stage, paired } = state.view ?? {};
  const needless = [
    ...(paired?.simulated ? ["devices"] : []),
    ...(paired?.set_up.preferences.camera === "none" ? FOR_CARDS : []),
  ];
  const needed = STEPS.filter(([stage]) => !needless.includes(stage));
  const current = stage === "teach" || stage === "review" ? "deck" : stage;
  return { needed, at: needed.findIndex(([stage]) => stage === current) };
}

// A page of the set-up, under the list of its steps.
export function step(title, body) {
  const { stage, event, paired } = state.view ?? {};
  const { needed, at } = neededSteps();
  const steps = needed.map(([stage, label], number) =>
    button(html`<b>${number + 1}</b> <span>${label}</span>`, () => go(stage), "", {
      "aria-current": number === at ? "step" : null,
      "aria-label": `${number + 1} ${label}`,
    }),
  );
  const mayJoin = at === 0 && !paired?.set_up.preferences.set_up && !event && paired?.may_join;
  return html`
    <main class="page" key="step ${stage}">
      <nav class="steps" aria-label="Set-up">${steps}</nav>
      <h1 tabindex="-1">${title}</h1>
      ${body}
      ${mayJoin && link("Join a tournament", "#/join", "quiet")}
    </main>`;
}

// The way on from a step: Next until the first game, or Play after the last step, and from then on
// Done. `before` runs first, and `others` are more buttons for the row.
/** @param {{disabled?: boolean, before?: () => void, others?: unknown}} options */
export function onward({ disabled = false, before = () => {}, others = null } = {}) {
  const { event, paired } = state.view ?? {};
  const { needed, at } = neededSteps();
  const [next] = needed[at + 1] ?? [];
  const way = (label, act) => {
    const press = () => {
      before();
      act();
    };
    return row(others, button(label, press, "go big", { disabled }));
  };
  if (event || paired?.set_up.preferences.set_up) return way("Done", () => go("home"));
  return next ? way("Next", () => go(next)) : way("Play", () => send({ do: "deal" }));
}

/** @param {Table.SetUpView} setUp */
export const troubles = (setUp) => Object.values(setUp.troubles).map((it) => warning(it, "alert"));

// A button that deletes something, after asking. `others` stand beside it.
export function deleter(what, remove, others) {
  const question = typeof what === "string" ? `Delete ${what}?` : "Delete it?";
  const sure = () => ask(question, "It cannot be brought back.", "Delete for good", remove);
  return [others, button("Delete", sure, "quiet")];
}

const TITLE = html`<img class="logo" src="/static/icon.svg" alt="" />slapref`;

export const waiting = (why) =>
  page("waiting", TITLE, html`${padsOnly()}<p class="lead">${why}</p>`);

const TO_PAIR = `To run the game from here, scan the QR code or give the PIN. Both are shown where
  slapref was started.`;
export const pairing = () => pairingPage(TITLE, TO_PAIR, "Just watch");

/** @param {Table.PairedView} paired */
export function home({ set_up, may_join }) {
  const { players, set_up: isSetUp } = set_up.preferences;
  const steps = neededSteps().needed;
  const seated = roll(players.map(({ name, pad }) => rollLine(name, pad)));
  const [first] = players.length
    ? []
    : (steps.find(([stage]) => !isSetUp || stage === "seats") ?? []);
  const body = html`
    ${troubles(set_up)}
    <div class="sides">
      <div class="list">
        ${first ? button("Set up a game", () => go(first), "go big") : [playButtons(set_up), seated]}
        ${tonight()}
      </div>
      <div class="list">
        <div class="menu">
          ${link("How to play", "#/how")}
          ${link("Players' pages", "#/players")}
          ${link("Past matches", "#/matches")}
          ${link("Add a phone or a TV", "#/invite")}
        </div>
        <h2>Set-up</h2>
        <div class="menu">
          ${steps.map(([stage, label]) => button(label, () => go(stage)))}
          ${link("Sound", "#/sound")}
          ${button("Doctor", () => go("doctor"))}
          ${may_join && link("Join a tournament", "#/join")}
        </div>
      </div>
    </div>`;
  return page("home", TITLE, body);
}

/** @param {Table.PairedView} paired */
export function offer(paired) {
  const body = html`
    <p class="lead">It was cut short. Every call that was made is kept.</p>
    ${roll(paired.offer.map(([name, pad]) => rollLine(name, pad)))}
    ${button("Go on with it", () => send({ do: "resume" }), "go big")}
    ${button("Start afresh", () => place.leaveFor("home"))}`;
  return page("offer", "Go on with the last game?", body);
}
