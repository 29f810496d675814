// A family's own patterns, which are picked from pictures of the deck in use.
// A rule names the top card first. The page shows them as they are flipped, with the top one last.

import { card, slice } from "./art.js";
import { valuesOf } from "./catalog.js";
import { closeScreens, openScreen } from "./place.js";
import { choose, remember, state } from "./state.js";
import { button, html, last, page, row } from "./ui.js";

const ANY = "any";
const MOST_CARDS = 4;

const ruleFor = (flipped) => `slap_on=${[...flipped].reverse().join("/")}`;

/** @param {Table.SetUpView} setUp @param {string} name */
function picture({ deck, rules }, name) {
  const kind = rules?.cards[name] ?? rules?.cards[name.toLowerCase()];
  const isSeveral = kind?.startsWith(`${name}-`); // such as every Thief
  const caption = name === ANY ? "any card" : `${isSeveral ? "any " : ""}${name}`;
  const isRank = kind && deck.startsWith("standard");
  return html`
    <span class="pick">
      ${kind ? card(deck, kind) : slice(deck)}
      ${!isRank && html`<small aria-hidden=${kind && !isSeveral ? "true" : null}>${caption.replace(/_/g, " ")}</small>`}
    </span>`;
}

const inTurn = (setUp, flipped) =>
  html`<ol class="line in-turn">${flipped.map((name) => html`<li>${picture(setUp, name)}</li>`)}</ol>`;

/** @param {Table.SetUpView} setUp */
export function ownPatterns(setUp) {
  const { rules } = setUp.preferences;
  const line = (pattern) => {
    const remove = () => choose({ rules: rules.filter((rule) => rule !== `slap_on=${pattern}`) });
    const label = { "aria-label": `Remove ${pattern.replace(/\//g, " on ")}` };
    return html`
      <li class="own" key=${pattern}>
        ${inTurn(setUp, pattern.split("/").reverse())}${button("Remove", remove, "quiet", label)}
      </li>`;
  };
  const own = [...new Set(valuesOf(rules, "slap_on"))];
  const hasCards = Object.keys(setUp.rules?.cards ?? {}).length > 0;
  return [
    own.length > 0 && html`<ul class="list">${own.map(line)}</ul>`,
    hasCards && button("Add a slap of our own", () => openScreen({ pattern: [] })),
  ];
}

/** @param {Table.SetUpView} setUp */
export function patternPicker(setUp) {
  const flipped = state.local.pattern;
  const room = MOST_CARDS - flipped.length;
  const pick = (name) => {
    const disabled = name === ANY ? room < 2 || !flipped.length : !room;
    const add = () => remember({ pattern: [...flipped, name] });
    return button(picture(setUp, name), add, "thumb", { disabled });
  };
  const keep = () => {
    choose({ rules: [...new Set([...setUp.preferences.rules, ruleFor(flipped)])] });
    closeScreens();
  };
  const names = Object.keys(setUp.rules?.cards ?? {});
  const takeBack = () => remember({ pattern: flipped.slice(0, -1) });
  const isWhole = flipped.length > 0 && last(flipped) !== ANY;
  const body = html`
    <p class="lead">Tap up to ${MOST_CARDS} cards, in the order that they are flipped. The last is slapped.</p>
    <div class="panel picked" aria-live="polite">
      ${flipped.length ? inTurn(setUp, flipped) : html`<p class="caption">No card yet</p>`}
    </div>
    <div class="centred picks">${[...names, ANY].map(pick)}</div>
    ${row(
      button("Take one back", takeBack, "", { disabled: !flipped.length }),
      button("Slap on this", keep, "go", { disabled: !isWhole }),
    )}`;
  return page("pattern", "A slap of our own", body);
}
