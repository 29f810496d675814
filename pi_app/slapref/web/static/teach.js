// Choosing a deck, and teaching one under the camera.

import { preview } from "./aim.js";
import { card, flipping } from "./art.js";
import { catalog, gameCalled } from "./catalog.js";
import { forget, loaded, request } from "./client.js";
import { deleter, step, troubles } from "./home.js";
import { choose, go, remember, send, state } from "./state.js";
import * as ui from "./ui.js";
import { button, count, html, link, showing } from "./ui.js";

const FULL_DECK = 55;
/** @type {Table.DraftView} */
const NO_DRAFT = { folder: "", groups: [] };
const PRINTED = "print-and-play";
const ROLES = [
  ["food", "Food"],
  ["thief", "Thief"],
  ...[1, 2, 3].map((n) => [`muncher-${n}`, `Muncher ${n}`]),
  ["back", "The back"],
];
const path = (name) => `/api/decks/${encodeURIComponent(name)}`;

// The chosen game if it is played with such cards, or else the first that is and has as many piles.
function gameFor(deck) {
  const now = gameCalled(state.view?.paired?.set_up.preferences.game);
  const suited = catalog.games.filter(({ taught }) => taught === (deck !== "standard"));
  if (suited.includes(now)) return now.name;
  return (suited.find(({ pile_each }) => pile_each === now.pile_each) ?? suited[0]).name;
}

const chooseDeck = (deck) => choose({ deck, game: gameFor(deck) });

async function importDeck(file) {
  const name = file.name
    .replace(/\.zip$/i, "")
    .replace(/[^\p{L}\p{N} '.-]/gu, "")
    .trim()
    .toLowerCase();
  if (await request(`${path(name || "deck")}/file`, { method: "PUT", body: file })) {
    chooseDeck(name || "deck");
  }
}

function option(name, label, chosen, kinds, actions) {
  const onchange = () => chooseDeck(name);
  return html`
    <li class="panel deck" key=${name}>
      <label class="line">
        <input type="radio" name="deck" checked=${name === chosen} onchange=${onchange} />
        <b>${label}</b>
      </label>
      <div class="line fan">${kinds.slice(0, 5).map((kind) => card(name, kind))}</div>
      ${actions}
    </li>`;
}

// The views that a deck learnt when players named unread cards. Each can be removed.
function learnt(name) {
  const views = Object.entries(loaded(`${path(name)}/views`) ?? {});
  const remove = async (view) => {
    if (await request(`${path(name)}/views/${view}`, { method: "DELETE" })) forget();
  };
  const line = ([view, kind]) => html`
    <li class="line" key=${view}>
      <span class="shot"><img src="${path(name)}/views/${view}.png" alt="" /></span>
      <span class="wide">${kind}</span>
      ${button("Remove", () => remove(view), "quiet", { "aria-label": `Remove this view of ${kind}` })}
    </li>`;
  const list = html`
    <div class="learnt">
      <small>Learnt when you named a card that I could not read:</small>
      <ul class="roll">${views.map(line)}</ul>
    </div>`;
  return views.length > 0 && list;
}

/** @param {Table.Preferences} preferences */
function ownDeck(preferences, name, chosen) {
  const remove = async () => {
    if (await request(path(name), { method: "DELETE" })) {
      forget(); // the name may be taught again, with other cards
      choose({ deck: preferences.deck === name ? "" : preferences.deck });
    }
  };
  const save = link("Export", `${path(name)}/file`, "quiet", { download: `${name}.zip` });
  const actions = [ui.row(deleter(name, remove, save)), learnt(name)];
  return option(name, name, chosen, loaded(path(name)) ?? [], actions);
}

/** @param {Table.SetUpView} setUp */
export function deck({ preferences, deck: usual, decks }) {
  const chosen = preferences.deck || usual;
  const taught = decks.map((name) => ownDeck(preferences, name, chosen));
  const next = () => {
    if (!preferences.deck) choose({ deck: chosen });
    go("rules");
  };
  const print = link("Print them", `/static/${PRINTED}.pdf`, "quiet", { download: "" });
  const samples = ["tomato", "cheese", "sardine", "thief-fox", "muncher-2"];
  const body = html`
    <div class="sides">
      <div class="panel">
        ${flipping()}
        <p>
          Every edition of Slamwich has its own pictures. Show me yours once: it takes about a minute.
        </p>
        ${button("Teach a deck", () => go("teach"), taught.length ? "" : "go")}
        ${ui.filePicker("Or import one", ".zip", importDeck)}
      </div>
      <ul class="list">
        ${taught}
        ${option(PRINTED, "slapref's own sandwich cards", chosen, samples, print)}
        ${option("standard", "Standard cards", chosen, ["AS", "10H", "QD"])}
      </ul>
    </div>
    ${button("Next", next, "go big", { disabled: !chosen })}`;
  return step("Which cards?", body);
}

/** @param {Table.GroupView[]} groups */
const total = (groups) =>
  groups.reduce((sum, group) => sum + (group.kind === "back" ? 0 : group.count), 0);
/** @param {Table.DraftView} draft */
const shot = (draft, number, alt = "") =>
  html`<img src="/api/taught/${number}.png?${draft.folder}" alt=${alt} />`;

/** @param {Table.SetUpView} setUp */
export function teach(setUp) {
  const draft = setUp.draft ?? NO_DRAFT;
  const seen = draft.groups.map(
    (group) => html`<div class="shot">${shot(draft, group.cards[0])}<b>×${group.count}</b></div>`,
  );
  const body = html`
    ${troubles(setUp)}
    <div class="sides">
      <div class="panel">
        ${preview()}
        <p>
          Flip each card onto the pile as you would in a game, and take your hand away. Clear the
          pile whenever you like.
        </p>
      </div>
      <div class="panel">
        <p class="tally" aria-live="polite">${count(total(draft.groups), "card")}</p>
        <div class="centred">${seen}</div>
      </div>
    </div>
    ${button("That is all of them", () => go("review"), "go big", { disabled: !draft.groups.length })}`;
  return step("Flip through the deck", body);
}

/** @param {Table.GroupView} group @param {Table.DraftView} draft */
function groupCard(group, draft) {
  /** @param {Partial<ToTable.EditGroup>} change */
  const edit = (change) => send({ do: "edit", group: group.id, ...change });
  const role =
    ROLES.find(([kind]) => group.kind === kind || group.kind.startsWith(`${kind}-`))?.[0] ?? "food";
  const named = (kind) => (["food", "thief"].includes(kind) ? `${kind}-${group.id}` : kind);
  const { merging } = state.local;
  const merge = () => {
    if (merging && merging !== group.id) send({ do: "edit", group: merging, into: group.id });
    remember({ merging: merging ? null : group.id });
  };
  const reshoot = () => {
    edit({ drop: true });
    go("teach");
  };
  const picture = (number) => shot(draft, number, `Split card ${number + 1} off`);
  const split = (number) => button(picture(number), () => edit({ split: number }), "thumb");
  const splits = html`
    <small>Tap one that does not belong:</small>
    <div class="centred thumbs">${group.cards.map(split)}</div>`;
  const mends = html`
    <details>
      <summary>Not right?</summary>
      ${group.cards.length > 1 && splits}
      ${button("Same as another", merge)}
      ${button("Reshoot", reshoot)}
      ${button("Leave out", () => edit({ drop: true }))}
    </details>`;
  const chosen = merging === group.id;
  const mergeButton = chosen ? button("Cancel", merge) : button("Same as this", merge, "go");
  const name = /^food-\d+$/.test(group.kind) ? "" : group.kind;
  return html`
    <li class="panel group ${chosen ? "chosen" : ""}" key=${group.id}>
      <div class="shot">${shot(draft, group.cards[0], group.kind)}</div>
      ${group.alike && html`<small class="warning">Looks like another. Check it.</small>`}
      ${ui.select("This is", ROLES, role, (kind) => edit({ kind: named(kind) }))}
      ${role === "food" && ui.textBox("Name", name, (kind) => edit({ kind }), { placeholder: "optional" })}
      ${ui.stepper("of these", group.count, (count) => edit({ count }), 1)}
      ${merging ? mergeButton : mends}
    </li>`;
}

/** @param {Table.SetUpView} setUp */
export function review(setUp) {
  const draft = setUp.draft ?? NO_DRAFT;
  const cards = total(draft.groups);
  const has = (role) => draft.groups.some((group) => group.kind.startsWith(role.toLowerCase()));
  const unmarked = ["Thief", "Muncher"].find((role) => !has(role));
  const keep = (data) => send({ do: "keep", name: data.get("deck") });
  const miscount = html`
    <p class="warning">
      That is ${count(cards, "card")}, and Slamwich has ${FULL_DECK}. Put the counts right, or flip
      any that are missing.
    </p>`;
  const body = html`
    ${cards !== FULL_DECK && miscount}
    <ul class="groups">${draft.groups.map((group) => groupCard(group, draft))}</ul>
    <form class="panel" onsubmit=${ui.submitted(keep)}>
      ${unmarked && ui.warning(`No ${unmarked} is marked yet.`)}
      ${ui.field("Call this deck", ui.input("deck", { ref: showing("Slamwich"), maxlength: 40 }))}
      <div class="row">
        ${button("Flip more cards", () => go("teach"))}
        <button class="go">Keep the deck</button>
      </div>
    </form>`;
  return step("Mark the Thieves and Munchers", body);
}
