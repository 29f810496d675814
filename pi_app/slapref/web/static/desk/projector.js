// The hall's page. A projector cannot scroll, so it turns pages; a phone shows each board whole.

import { redraw } from "../client.js";
import { empty, html } from "../ui.js";
import * as board from "./boards.js";

const TURN_MS = 10000;
const STANDINGS_ROWS = 16;
const COLUMNS = 5;
const wide = matchMedia("(min-width: 1000px) and (min-aspect-ratio: 5/4)");
let turns = 0;

if (location.pathname === "/watch") {
  const turn = (by) => {
    turns = Math.max(0, turns + by);
    redraw();
  };
  setInterval(() => wide.matches && turn(1), TURN_MS);
  addEventListener("keydown", ({ key }) => turn({ ArrowRight: 1, ArrowLeft: -1 }[key] ?? 0));
  wide.onchange = () => turn(0);
}

function pages(items, size) {
  const each = wide.matches ? size : items.length;
  const length = items.length && Math.ceil(items.length / each);
  return Array.from({ length }, (_, page) => items.slice(page * each, (page + 1) * each));
}

/** @param {Desk.EventView} event */
function boards(event, scores) {
  const { seats, system } = event.plan;
  const size = COLUMNS * (seats === 2 ? 4 : seats < 5 ? 3 : 2);
  const tiled = (items, tile) => pages(items, size).map((page) => board.tiles(page, tile, false));
  const treeRows = seats === 2 ? 8 : seats < 5 ? 4 : 3;
  const first = system === "knockout" ? board.treeStart(event, treeRows) : 0;
  const all = { Scores: tiled(scores, board.scoreCard) };
  if (!first || event.round < first)
    all.Matches = tiled(board.ofRound(event, event.round), board.matchCard);
  if (first) all.Bracket = [board.bracket(event, false, first)];
  if (!first || event.over)
    all.Standings = pages(event.standings, STANDINGS_ROWS).map((r) => board.standings(event, r));
  return Object.entries(all).filter(([, drawn]) => drawn.length);
}

/** @param {Desk.EventView} event */
export function projector(event, scores, chosen) {
  const all = event.started ? boards(event, scores) : [];
  const held = all.filter(([name]) => name.toLowerCase() === chosen);
  const slides = (held.length ? held : all).flatMap(([name, drawn]) =>
    drawn.map((body, n) => ({ name, body, page: drawn.length > 1 && ` ${n + 1}/${drawn.length}` })),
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
  const progress = event.started && html`<p class="caption">${board.progress(event)}</p>`;
  return html`
    <main class="list desk hall" key="hall">
      <header>
        <h1 tabindex="-1">${event.plan.name}</h1>
        ${board.champions(event) || progress}
        <nav>${tabs}</nav>
      </header>
      ${slide ? slide.body : empty("Play has not started yet.")}
    </main>`;
}
