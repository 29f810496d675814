// The hall's page. A projector cannot scroll, so it turns pages; a phone shows each board whole.

import { redraw } from "../client.js";
import { edited, empty, field, html } from "../ui.js";
import * as board from "./boards.js";
import { finder, named, seated } from "./finder.js";
import { clockFace } from "./hall.js";

const TURN_MS = 10000;
const STANDINGS_ROWS = 16;
const COLUMNS = 5;
const NAMES = 100;
const ON_A_STEP = 4;
const wide = matchMedia("(min-width: 1000px) and (min-aspect-ratio: 5/4)");
let turns = 0;
let turning = 0;
let reached = "";
let typed = "";

// Shows a page for a whole turn.
function turnTo(page) {
  turns = Math.max(0, page);
  clearTimeout(turning);
  turning = setTimeout(() => turnTo(turns + 1), TURN_MS);
  redraw();
}

if (location.pathname === "/watch") {
  document.documentElement.classList.add("projector");
  addEventListener("keydown", ({ key }) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (by && wide.matches) turnTo(turns + by);
  });
  addEventListener("hashchange", () => turnTo(0));
  wide.onchange = redraw;
}

// Splits a list evenly into pages of at most `size`.
function pages(items, size) {
  const length = items.length && (wide.matches ? Math.ceil(items.length / size) : 1);
  const each = Math.ceil(items.length / length);
  return Array.from({ length }, (_, page) => items.slice(page * each, (page + 1) * each));
}

/** @param {import("./finder.js").Seated[]} all */
function search(all) {
  const oninput = edited((text) => {
    typed = text;
    redraw();
  });
  const found = named(all, typed);
  return [
    field(
      "Your name",
      html`<input type="text" autocomplete="off" value=${typed} oninput=${oninput} />`,
    ),
    found.length
      ? finder(found)
      : empty("Nobody of that name plays in this round. Ask at the desk."),
  ];
}

/** @param {import("./boards.js").Part} part */
function podium({ standings }) {
  const step = (place) => {
    const names = standings.filter(({ rank }) => rank === place).map(({ name }) => name);
    const more = names.length - ON_A_STEP;
    return (
      names.length > 0 &&
      html`
      <li class="step-${place}">
        ${names.slice(0, ON_A_STEP).map((name) => board.whole(name))}
        ${more > 0 && html`<small>and ${more} more</small>`}
        <b>${board.ordinal(place)}</b>
      </li>`
    );
  };
  return html`<ol class="podium">${[1, 2, 3].map(step)}</ol>`;
}

// Each board's name, and its pages.
/** @param {Desk.EventView} event @param {Desk.ScoreView[]} scores */
function boards(event, scores) {
  const { seats, system } = event.plan;
  const size = COLUMNS * (seats === 2 ? 4 : seats < 5 ? 3 : 2);
  const tiled = (items, tile) => pages(items, size).map((page) => board.tiles(page, tile, false));
  /** @param {(part: import("./boards.js").Part, tree: number) => unknown[] | false} draw */
  const byDivision = (draw) =>
    board.divisions(event).flatMap((part) => {
      const { name } = part.division;
      const tree = board.treeStart(part, seats === 2 ? 8 : seats < 5 ? 4 : 2);
      return (draw(part, tree) || []).map((page) => [name && html`<h2>${name}</h2>`, page]);
    });
  const all = {
    Tables: pages(seated(event), NAMES).map((page) => (wide.matches ? finder(page) : search(page))),
    Podium: byDivision((part) => part.over && [podium(part)]),
    Scores: tiled(scores, board.scoreCard),
    Matches: byDivision(
      (part, tree) =>
        (!tree || part.round < tree) && tiled(board.ofRound(part, part.round), board.matchCard),
    ),
    Bracket: byDivision((part, tree) => tree > 0 && [board.bracket(part, false, tree)]),
    Standings: byDivision(
      (part) =>
        (system !== "knockout" || part.over) &&
        pages(part.standings, STANDINGS_ROWS).map((rows) => board.standingsTable(part, rows)),
    ),
  };
  return Object.entries(all).filter(([, drawn]) => drawn.length);
}

/** @param {Desk.EventView} event @param {Desk.Scoreboard} live */
export function projector(event, live, chosen) {
  const progress = event.started ? board.progress(event) : "";
  if (progress !== reached) turnTo(0); // in a new round, everyone looks for their table
  reached = progress;
  const all = event.started ? boards(event, live.scores) : [];
  const held = all.filter(([name]) => name.toLowerCase() === chosen);
  const slides = (held.length ? held : all).flatMap(([name, drawn]) =>
    wide.matches
      ? drawn.map((body, n) => ({
          name,
          body,
          page: drawn.length > 1 && ` ${n + 1}/${drawn.length}`,
        }))
      : [{ name, body: drawn, page: "" }],
  );
  const slide = slides[wide.matches ? turns % slides.length : 0];
  const tabs = all.map(
    ([name]) => html`
    <a
      href="#/${held[0]?.[0] === name ? "" : name.toLowerCase()}"
      aria-current=${name === slide.name ? "page" : null}
    >
      ${name}${name === slide.name && slide.page}
    </a>`,
  );
  return html`
    <main class="list desk hall" key="hall">
      <header>
        <div><h1 tabindex="-1">${event.plan.name}</h1><p class="caption">${progress}</p></div>
        ${!event.over && clockFace(live.clock)}
        <nav>${tabs}</nav>
      </header>
      ${slide ? slide.body : empty("Play has not started yet.")}
    </main>`;
}
