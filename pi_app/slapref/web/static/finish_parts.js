// A photo finish, for a table's page and the desk's: frames, cards, and every slap on one axis.

import { badge, card, placed } from "./art.js";
import { shortNames, withShortNames } from "./names.js";
import { marked } from "./pictures.js";
import { button, edited, empty, html, milliseconds, row, warning } from "./ui.js";

const [WIDTH, EDGE, ROW] = [330, 16, 46];

/** @param {Table.PhotoFinish} finish */
function axis({ slaps, match, tie_ms, call }) {
  const times = slaps.map((slap) => slap.ms - slap.head_start_ms);
  const first = Math.min(...times);
  const span = 1.1 * Math.max(4 * tie_ms, 1, ...slaps.map((slap) => slap.ms - first));
  const unit = 10 ** Math.floor(Math.log10(span / 2));
  const gap = [1, 2, 5].map((n) => n * unit).find((step) => span / step <= 6) ?? 10 * unit;
  const x = (ms) => EDGE + (ms / span) * (WIDTH - 2 * EDGE);
  const floor = 26 + ROW * slaps.length;
  // The gaps are from the winner, as the margin is. An earlier slap was for another pile, or void.
  const won =
    call.call === "pile" && slaps.findIndex(({ seat, ms }) => seat === call.seats[0] && !ms);
  const best = won === false || won < 0 ? first : times[won];
  const labels = slaps.map(({ seat }, place) => {
    const behind = times[place] - best;
    const gap = `${milliseconds(Math.abs(behind))} ${behind > 0 ? "later" : "before"}`;
    return `${match.names[seat]}: ${behind ? gap : "first"}`;
  });
  const lanes = slaps.map((slap, place) => {
    const [y, counted] = [56 + ROW * place, x(times[place] - first)];
    return html`
      <line class="lane" x1=${x(0)} x2=${x(span)} y1=${y} y2=${y} />
      <line class="head-start" x1=${counted} x2=${x(slap.ms - first)} y1=${y} y2=${y} />
      ${slap.head_start_ms > 0 && html`<circle class="hand-down" cx=${x(slap.ms - first)} cy=${y} r="4" />`}
      ${placed(match.pads[slap.seat], counted, y, 22)}
      <text class="name" x=${x(0) + 14} y=${y - 15}>${labels[place]}</text>`;
  });
  const tick = (_, n) => html`
    <line class="axis" x1=${x(n * gap)} x2=${x(n * gap)} y1=${floor + 6} y2=${floor + 11} />
    <text class="middle" x=${x(n * gap)} y=${floor + 24}>${+(n * gap).toFixed(1)}</text>`;
  const starts = slaps
    .filter((slap) => slap.head_start_ms)
    .map((slap) => `${match.names[slap.seat]} ${slap.head_start_ms} ms`);
  const key = `Head start: ${starts.join(", ")}. The ring is when the hand came down, and the badge is when it counts.`;
  const tieWidth = Math.max(1.5, x(tie_ms) - x(0));
  return html`
    <svg class="chart" viewBox="0 0 ${WIDTH} ${floor + 44}" role="img" aria-label=${labels.join(". ")}>
      <rect class="tie" x=${x(0)} y="18" width=${tieWidth} height=${floor - 12} />
      <text x=${x(0)} y="12">a tie is within ${tie_ms} ms</text>
      ${lanes}
      <line class="axis" x1=${x(0)} x2=${x(span)} y1=${floor + 6} y2=${floor + 6} />
      ${Array.from({ length: Math.floor(span / gap) + 1 }, tick)}
      <text class="middle" x=${WIDTH / 2} y=${floor + 40}>milliseconds after the first slap</text>
    </svg>
    ${starts.length > 0 && html`<p class="caption">${key}</p>`}`;
}

/** @param {Table.PhotoFinish} finish */
function film({ frames, call }, path, { local, remember }) {
  if (!frames.length) return empty("No frames were kept for this call.");
  const lastBefore = frames.filter((ms) => ms <= call.t * 1000).length - 1;
  const place = local.place ?? Math.max(0, lastBefore);
  const last = frames.length - 1;
  const show = (wanted) => remember({ place: Math.min(last, Math.max(0, wanted)) });
  const off = Math.round(frames[place] - call.t * 1000);
  const when = `${Math.abs(off)} ms ${off <= 0 ? "before" : "after"} the call`;
  return html`
    <img class="preview" src="${path}/${frames[place]}.jpg" alt="The pile, ${when}" />
    <div class="line frames">
      ${button("‹", () => show(place - 1), "", { "aria-label": "Frame before" })}
      <input type="range" max=${last} value=${place} oninput=${edited(show)} aria-label="Frame" />
      ${button("›", () => show(place + 1), "", { "aria-label": "Frame after" })}
    </div>
    <p class="caption">${when}</p>`;
}

// The referee moves the pile from whoever has it now, who may not be this call's player.
/** @param {Table.PhotoFinish} finish */
export function overruling({ call, match: { names, pads } }, correct) {
  if (call.call !== "pile" || call.pile) return null;
  const taker = !call.overruled && names[call.seats[0]];
  const give = (name) => correct("overrule", String(call.t), name);
  const short = shortNames(names);
  const other = (name, seat) =>
    name !== taker && button([badge(pads[seat]), short[seat]], () => give(name));
  return row(names.map(other));
}

// The frames are under `path`. `memory` has the page's `local` state, and a way to `remember` it.
/** @param {Table.PhotoFinish} whole */
export function finishPanels(whole, path, memory, more) {
  const finish = withShortNames(whole, whole.match.names);
  const { call, match, slaps, early } = finish;
  const shown = call.shown.map((kind, place) => {
    const matched = call.matched.includes(call.shown.length - place);
    const face = card(match.deck, kind, match.number);
    return html`<li>${marked(face, matched ? "good" : null)}</li>`;
  });
  const after = call.after_ms ?? 0;
  const tooEarly = (seat) =>
    warning(`${match.names[seat]} slapped before their own card had landed.`);
  return html`
    ${match.missing && warning(match.missing)}
    ${call.overruled && warning("This call was overruled.")}
    <div class="sides">
      <div class="panel">${film(finish, path, memory)}</div>
      <div class="panel">
        <ol class="shown">${shown}</ol>
        <p class="caption">
          ${call.why}${after > 0 && ` Slapped ${milliseconds(after)} after the card.`}
        </p>
        ${slaps.length ? axis(finish) : empty("Nobody slapped.")}
        ${early.map(tooEarly)}
        ${more}
      </div>
    </div>`;
}
