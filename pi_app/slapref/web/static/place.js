// Where this browser is, kept in its history so that Back, Forward and reload work.
//
// A place has three parts. The stage is the referee's, and all paired devices share it: arriving at
// an entry asks for its stage, and a new stage makes a new entry. The hash is a page that one device
// reads, such as #/matches, whatever the stage. `state.local` is what is open or half done there.

import { ask, client, dismiss, forget, isAwaitingAnswer, redraw } from "./client.js";
import { go, state } from "./state.js";

// `depth` counts the entries before this one, and `opened` the last of them that it is opened over.
/** @typedef {{depth: number, opened: number, stage: string, href: string}} Entry */

/** @type {Entry} */
let entry = history.state ?? { depth: 0, opened: 0, stage: "", href: location.href };
/** @type {string[]} */
let asked = []; // stages that Back or Forward asked for, and that have not come yet
let closing = false;

const stageOf = (view) => (view?.match ? `match ${view.match.number}` : (view?.stage ?? ""));
const hasEnded = (stage) => stage.startsWith("match") || stage === "offer";
const isInControl = () => Boolean(state.view?.paired) && location.pathname !== "/watch";
const isOnPage = () => location.hash.startsWith("#/");

function save() {
  try {
    sessionStorage.setItem(`local ${entry.depth}`, JSON.stringify(state.local));
  } catch {} // storage may be turned off
}

function saved() {
  try {
    return JSON.parse(sessionStorage.getItem(`local ${entry.depth}`) ?? "{}");
  } catch {
    return {};
  }
}

function show(local) {
  Object.assign(state, { local, unsigned: [] });
  dismiss();
  forget();
}

function replace(changes, href = location.href) {
  entry = { ...entry, ...changes, href };
  history.replaceState(entry, "", href);
}

function push(changes, href = location.href) {
  save();
  entry = { ...entry, depth: entry.depth + 1, opened: 0, ...changes, href };
  history.pushState(entry, "", href);
}

// Opens a screen over this one, by adding `changes` to `state.local`. Back closes it.
export function openScreen(changes) {
  if (closing) return void setTimeout(openScreen, 20, changes);
  push({ opened: entry.opened + 1 });
  show({ ...state.local, ...changes });
}

// Closes all that `openScreen` opened.
export function closeScreens() {
  if (closing) return;
  closing = entry.opened > 0;
  if (closing) history.go(-entry.opened);
  state.local = {};
  forget();
}

// Closes a page whose work is done, so that Back does not return to it.
export const closePage = () => replace({}, location.origin + location.pathname);

// Goes to a stage, after asking if that would end a game.
/** @param {ToTable.Go["stage"]} stage */
export function leaveFor(stage) {
  const { match, stage: now } = state.view ?? {};
  const leave = () => go(stage);
  if (now === "offer") ask("Start afresh?", "The last game cannot be played on.", "Yes", leave);
  else if (match && !["deal", "over"].includes(match.phase))
    ask("Leave the game?", "Nobody wins, and it cannot be played on.", "Yes", leave);
  else leave();
}

// Goes to the game if one is on or offered, and otherwise to the home screen.
export function home() {
  state.unsigned = [];
  redraw();
  if (isInControl() && !hasEnded(stageOf(state.view))) go("home");
  else if (isOnPage()) location.hash = "";
  else closeScreens();
}

export function back() {
  if (state.unsigned.length) show(state.local);
  else if (entry.depth > 0) history.back();
  else if (isOnPage()) location.hash = "";
  else home();
}

// Call it with each view, and say whether that brought a refusal.
/** @param {Table.View | null} old */
export function followStage(old, refused = false) {
  const stage = stageOf(state.view);
  if (closing || (stage === stageOf(old) && !refused)) return;
  if (asked.includes(stage) && !refused) {
    asked = asked.slice(asked.indexOf(stage) + 1);
    return forget();
  }
  asked = [];
  if (stage === entry.stage) return;
  const moved = stage !== stageOf(old);
  if (isOnPage() && !(old && moved && isAwaitingAnswer())) return replace({ stage });
  const canReturn = entry.stage && (isOnPage() || !hasEnded(entry.stage));
  if (moved && canReturn && isInControl()) push({ stage }, location.origin + location.pathname);
  else replace({ stage, opened: 0 });
  if (moved) show({});
}

// Follows Back, Forward, or a link.
function arrive() {
  const [left, stage] = [entry, stageOf(state.view)];
  if (history.state?.depth === left.depth && location.href === left.href) return;
  if (closing) {
    [closing, entry, state.local] = [false, history.state ?? left, {}];
    if (entry.stage !== stage) followStage(null);
    return;
  }
  save();
  if (!history.state) {
    replace({ depth: left.depth + Number(location.href !== left.href), opened: 0, stage });
    return show({});
  }
  entry = history.state;
  const isCurrent = entry.stage === stage && !asked.length;
  show(isCurrent || isOnPage() || !hasEnded(entry.stage) ? saved() : {});
  if (!isCurrent && !isOnPage()) returnTo(entry.stage, stage, entry.depth < left.depth);
}

function returnTo(wanted, stage, backwards) {
  const { event, paired } = state.view ?? {};
  if (hasEnded(wanted) && backwards && entry.depth > 0) return history.back();
  if (hasEnded(wanted) || !isInControl() || !client.online) return replace({ stage, opened: 0 });
  if (hasEnded(stage)) {
    push({ stage });
    if (!event && !paired?.recorded) leaveFor(wanted);
  } else {
    asked.push(wanted);
    go(wanted);
  }
}

state.local = history.state ? saved() : {};
replace({});
addEventListener("popstate", arrive);
addEventListener("hashchange", arrive);
addEventListener("pagehide", save);
