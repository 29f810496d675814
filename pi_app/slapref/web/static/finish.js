// The page of one call's photo finish.

import { loaded } from "./client.js";
import { finishPanels, overruling } from "./finish_parts.js";
import { withShortNames } from "./names.js";
import { correct, remember, state } from "./state.js";
import { html, link, page } from "./ui.js";

let retrying = 0;

// The last frames are still being taken when a call is made.
function lookAgain() {
  const tries = state.local.tries ?? 0;
  if (tries >= 4 || retrying) return;
  retrying = setTimeout(() => {
    retrying = 0;
    remember({ tries: tries + 1 });
  }, 600);
}

/** @param {Table.PhotoFinish} finish */
function overrule(finish) {
  const give = (verb, ...more) => {
    correct(verb, ...more);
    location.hash = "";
  };
  const others = state.view?.match?.number === finish.match.number && overruling(finish, give);
  return (
    others && html`<details><summary>Give this pile to someone else</summary>${others}</details>`
  );
}

// `ruling` takes the place of the link to all calls and of overruling, while the call is challenged.
export function photoFinish(number, t, ruling) {
  const path = `/api/matches/${Number(number)}/calls/${Number(t)}`;
  /** @type {Table.PhotoFinish | undefined} */
  const finish = loaded(path, state.local.tries);
  const allCalls = link("All calls", `#/matches/${Number(number)}`);
  if (!finish) return page(ruling ? "challenged" : "loading", "Photo finish", ruling ?? allCalls);
  if (!finish.frames.length) lookAgain();
  const { headline, rest } = withShortNames(finish.call, finish.match.names);
  const memory = { local: state.local, remember };
  const panels = finishPanels(finish, path, memory, !ruling && overrule(finish));
  return page(ruling ? "challenged" : "finish", `${headline} ${rest}`, [
    panels,
    ruling ?? allCalls,
  ]);
}
