// Draws the pictures of a call, as the view composes them.

import { badge, card, heap, named, sign } from "./art.js";
import { html } from "./ui.js";

export const marked = (face, mark) =>
  html`<div class="marked ${mark === "good" ? "matched" : ""}">${face}${mark && sign(mark)}</div>`;

/** @param {Table.MatchView} match @param {Table.Part} part */
function draw({ deck, players }, part) {
  if (part.shows === "player") return badge(players[part.seat ?? 0].pad);
  if (part.shows === "card") return marked(card(deck, part.card), part.mark);
  if (part.shows === "heap") return heap(part.number, deck);
  return named(part.shows, deck);
}

/** @param {Table.MatchView} match */
export const pictures = (match) =>
  match.banner.pictures.map(
    ({ caption, parts }) => html`
      <figure class="picture">
        <div>${parts.map((part) => draw(match, part))}</div>
        ${caption && html`<figcaption>${caption}</figcaption>`}
      </figure>`,
  );
