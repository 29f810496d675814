// Teaching a deck under the camera, and mending one that was taught.

import { preview } from "./aim.js";
import { slice } from "./art.js";
import { gameCalled } from "./catalog.js";
import { ask } from "./client.js";
import { step, troubles } from "./home.js";
import { go, remember, send, state } from "./state.js";
import * as ui from "./ui.js";
import { button, count, html, showing } from "./ui.js";

const FULL_DECK = 55;
/** @type {Table.DraftView} */
const NO_DRAFT = { folder: "", deck: "", changed: false, counted: true, groups: [] };
const ROLES = [
  ["food", "Food"],
  ["thief", "Thief"],
  ...[1, 2, 3].map((n) => [`muncher-${n}`, `Muncher ${n}`]),
  ["back", "The back"],
];

// Starts to teach a deck, or to mend `deck`, after asking if the draft that is open would be lost.
/** @param {Table.DraftView | null} draft */
export function openDraft(draft, deck = "") {
  const open = () => send({ do: "draft", deck });
  if (!draft?.changed) return open();
  const question = draft.deck
    ? `Give up your changes to ${draft.deck}?`
    : "Give up the half-taught deck?";
  const loss = draft.deck ? "It stays as it was." : "Its cards would have to be flipped again.";
  ask(question, loss, "Yes", open);
}

/** @param {Table.DraftView} draft */
const startAgain = (draft) =>
  button("Start again", () => openDraft(draft, draft.deck), "", { disabled: !draft.changed });

/** @param {Table.GroupView[]} groups */
const total = (groups) =>
  groups.reduce((sum, group) => sum + (group.kind === "back" ? 0 : group.count), 0);
/** @param {Table.DraftView} draft */
const shot = (draft, number, alt = "") =>
  number === undefined
    ? slice(draft.deck)
    : html`<img src="/api/taught/${number}.png?${draft.folder}" alt=${alt} />`;

/** @param {Table.SetUpView} setUp */
export function teach(setUp) {
  const draft = setUp.draft ?? NO_DRAFT;
  const seen = draft.groups.map(
    (group) =>
      html`<div class="shot">${shot(draft, group.cards[0])}${draft.counted && html`<b>×${group.count}</b>`}</div>`,
  );
  const body = html`
    ${troubles(setUp)}
    <div class="sides">
      <div class="panel">
        ${preview()}
        <p>
          Flip ${draft.deck ? "each card that is missing" : "each card"} onto the pile as you would in
          a game, and take your hand away. Clear the pile whenever you like.
        </p>
      </div>
      <div class="panel">
        <p class="tally" aria-live="polite">${count(total(draft.groups), draft.counted ? "card" : "picture")}</p>
        <div class="centred">${seen}</div>
      </div>
    </div>
    ${ui.row(
      startAgain(draft),
      button("That is all of them", () => go("review"), "go big", {
        disabled: !draft.groups.length,
      }),
    )}`;
  return step(draft.deck ? "Flip the missing cards" : "Flip through the deck", body);
}

/** @param {Table.GroupView} group @param {Table.DraftView} draft */
function lookAlikes(group, draft) {
  const others = draft.groups.filter(({ id }) => group.alike.includes(id));
  const named = (other) =>
    html`<li class="shot">${shot(draft, other.cards[0])}<small>${other.kind}</small></li>`;
  const list = html`
    <div class="warning alike">
      <small>Looks like another. Check it against:</small>
      <ul class="centred">${others.map(named)}</ul>
    </div>`;
  return others.length > 0 && list;
}

/** @param {Table.GroupView} group @param {Table.DraftView} draft */
function groupCard(group, draft) {
  /** @param {Partial<ToTable.EditGroup>} change */
  const edit = (change) => send({ do: "edit", group: group.id, ...change });
  const role =
    ROLES.find(([kind]) => group.kind === kind || group.kind.startsWith(`${kind}-`))?.[0] ?? "food";
  const named = (kind) => (["food", "thief"].includes(kind) ? `${kind}-${group.id}` : kind);
  const merging = draft.groups.find(({ id }) => id === state.local.merging)?.id;
  const merge = () => {
    if (merging && merging !== group.id) send({ do: "edit", group: merging, into: group.id });
    remember({ merging: merging ? null : group.id });
  };
  const drop = (question, then = () => {}) =>
    ask(question, `The pictures of ${group.kind} go.`, "Yes", () => {
      edit({ drop: true });
      then();
    });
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
      ${button("Reshoot", () => drop("Flip these cards again?", () => go("teach")))}
      ${button("Leave out", () => drop("Leave these cards out?"))}
    </details>`;
  const chosen = merging === group.id;
  const mergeButton = chosen ? button("Cancel", merge) : button("Same as this", merge, "go");
  const isTwice =
    role === "food" && draft.groups.some((it) => it !== group && it.kind === group.kind);
  const name = /^food-\d+$/.test(group.kind) ? "" : group.kind;
  return html`
    <li class="panel group ${chosen ? "chosen" : ""}" key=${group.id}>
      <div class="shot">${shot(draft, group.cards[0], group.kind)}</div>
      ${ui.select("This is", ROLES, role, (kind) => edit({ kind: named(kind) }))}
      ${role === "food" && ui.textBox("Name", name, (kind) => edit({ kind }), { placeholder: "optional" })}
      ${draft.counted && ui.stepper("of these", group.count, (count) => edit({ count }), 1)}
      ${isTwice && html`<small class="warning">Another has this name, so the two will match.</small>`}
      ${lookAlikes(group, draft)}
      ${merging ? mergeButton : mends}
    </li>`;
}

/** @param {Table.SetUpView} setUp */
export function review(setUp) {
  const draft = setUp.draft ?? NO_DRAFT;
  const cards = total(draft.groups);
  const has = (role) => draft.groups.some((group) => group.kind.startsWith(role.toLowerCase()));
  const { taught } = gameCalled(setUp.preferences.game);
  const unmarked = taught && ["Thief", "Muncher"].find((role) => !has(role));
  const keep = (data) => send({ do: "keep", name: data.get("deck") });
  const miscount = html`
    <p class="warning">
      That is ${count(cards, "card")}, and Slamwich has ${FULL_DECK}. Put the counts right, or flip
      any that are missing.
    </p>`;
  const startCounting = () => send({ do: "edit", group: draft.groups[0].id, count: 1 });
  const uncounted = html`
    <div class="centred">
      <p>These cards were never counted, so I deal a full deck.</p>
      ${button("Count them", startCounting, "", { disabled: !draft.groups.length })}
    </div>`;
  const name = { key: draft.folder, ref: showing(draft.deck || "Slamwich"), maxlength: 40 };
  const body = html`
    ${draft.counted ? taught && cards !== FULL_DECK && miscount : uncounted}
    <ul class="groups">${draft.groups.map((group) => groupCard(group, draft))}</ul>
    <form class="panel" onsubmit=${ui.submitted(keep)}>
      ${unmarked && ui.warning(`No ${unmarked} is marked yet.`)}
      ${ui.field("Call this deck", ui.input("deck", name))}
      <div class="row">
        ${startAgain(draft)}
        ${button("Flip more cards", () => go("teach"))}
        <button class="go">Keep the deck</button>
      </div>
    </form>`;
  return step(draft.deck ? `Mend ${draft.deck}` : "Mark the Thieves and Munchers", body);
}
