// The step of set-up in which a deck is chosen, and from which one is taught or mended.

import { card, flipping } from "./art.js";
import { gameCalled } from "./catalog.js";
import { ask, forget, loaded, request } from "./client.js";
import { deleter, onward, step } from "./home.js";
import { obstacle } from "./rules.js";
import { choose, go } from "./state.js";
import { openDraft } from "./teach.js";
import * as ui from "./ui.js";
import { button, html, link } from "./ui.js";

const PRINTED = "print-and-play";
const LONGEST_NAME = 40;
const path = (name) => `/api/decks/${encodeURIComponent(name)}`;

async function importDeck(file) {
  const stem = file.name
    .normalize("NFC")
    .replace(/\.zip$/i, "")
    .replace(/\((\d+)\)$/, "$1") // a browser numbers a second download so
    .replace(/^[\s.-]+|[/\\:*?"<>|]/g, "") // which a deck's name cannot hold
    .toLowerCase();
  const name = [...stem].slice(0, LONGEST_NAME).join("").replace(/\s+/g, " ").trim();
  if (await request(`${path(name || "deck")}/file`, { method: "PUT", body: file })) {
    forget();
    choose({ deck: name || "deck" });
  }
}

function option(name, label, chosen, kinds, actions) {
  const onchange = () => choose({ deck: name });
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
  const sure = (view, kind) =>
    ask(`Remove this view of ${kind}?`, "It cannot be brought back.", "Yes", () => remove(view));
  const line = ([view, kind]) => html`
    <li class="line" key=${view}>
      <span class="shot"><img src="${path(name)}/views/${view}.png" alt="" /></span>
      <span class="wide">${kind}</span>
      ${button("Remove", () => sure(view, kind), "quiet", { "aria-label": `Remove this view of ${kind}` })}
    </li>`;
  const list = html`
    <div class="learnt">
      <small>Learnt when you named a card that I could not read:</small>
      <ul class="roll">${views.map(line)}</ul>
    </div>`;
  return views.length > 0 && list;
}

/** @param {Table.SetUpView} setUp */
function ownDeck({ preferences, deck: chosen, draft }, name) {
  const remove = async () => {
    if (await request(path(name), { method: "DELETE" })) {
      forget(); // the name may be taught again, with other cards
      choose({ deck: preferences.deck === name ? "" : preferences.deck });
    }
  };
  const isOpen = draft?.changed && draft.deck === name;
  const mend = () => (isOpen ? go("review") : openDraft(draft, name));
  const others = [
    button("Mend", mend, "", { "aria-label": `Mend ${name}` }),
    link("Export", `${path(name)}/file`, "quiet", { download: `${name}.zip` }),
  ];
  const actions = [ui.row(deleter(name, remove, others)), learnt(name)];
  return option(name, name, preferences.deck || chosen, loaded(path(name)) ?? [], actions);
}

/** @param {Table.SetUpView} setUp */
function teaching({ draft, decks }) {
  const invitation = html`
    <p>Every edition of Slamwich has its own pictures. Show me yours once: it takes about a minute.</p>`;
  const teach = button("Teach a deck", () => openDraft(draft), decks.length ? "" : "go");
  if (!draft?.changed) return [invitation, teach];
  if (draft.deck)
    return [
      ui.warning(`Your changes to ${draft.deck} are not kept yet.`),
      button("Go on mending", () => go("review"), "go"),
      teach,
    ];
  return [
    ui.warning("A deck is half taught."),
    button("Go on teaching", () => go("teach"), "go"),
    button("Start again", () => openDraft(draft)),
  ];
}

/** @param {Table.SetUpView} setUp */
export function deck(setUp) {
  const { preferences, decks, suited, draft } = setUp;
  const { taught, title } = gameCalled(preferences.game);
  const chosen = preferences.deck || setUp.deck;
  const print = link("Print them", `/static/${PRINTED}.pdf`, "quiet", { download: "" });
  const samples = ["tomato", "cheese", "sardine", "thief-fox", "muncher-2"];
  const builtIn = taught
    ? option(PRINTED, "slapref's own sandwich cards", chosen, samples, ui.row(print))
    : option("standard", "Standard cards", chosen, ["AS", "10H", "QD"]);
  const body = html`
    ${chosen && setUp.obstacle?.step === "deck" && obstacle(setUp)}
    <div class="sides">
      <div class="panel">
        ${flipping()}
        ${!taught && html`<p>${title} is played with standard cards, which I know already.</p>`}
        ${(taught || draft?.changed) && teaching(setUp)}
        ${ui.filePicker(taught ? "Or import one" : "Import a deck", ".zip", importDeck)}
      </div>
      <ul class="list">
        ${decks.filter((name) => suited.includes(name)).map((name) => ownDeck(setUp, name))}
        ${builtIn}
      </ul>
    </div>
    ${onward({ disabled: !chosen, before: () => preferences.deck || choose({ deck: chosen }) })}`;
  return step("Which cards?", body);
}
