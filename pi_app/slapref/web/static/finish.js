// The photo finish: a call's frames, its cards, and every slap on one axis.

import { badge, card, placed } from "./art.js";
import { button, h, page } from "./dom.js";
import { correct, loaded, remember, state } from "./state.js";
import { link } from "./ui.js";
import { milliseconds, told } from "./words.js";

const [WIDTH, EDGE, ROW] = [360, 22, 46];
const DEPTHS = [
  [[1], "thief jack joker top-bottom"],
  [[1, 2], "double-decker double marriage tens"],
  [[1, 3], "slamwich sandwich"],
  [[1, 2, 3, 4], "run"],
];
const depthsOf = ({ call, reason }) =>
  DEPTHS.find(([, names]) => names.split(" ").includes(reason))?.[0] ??
  (call === "pile" && reason.includes("-on-")
    ? reason.split("-on-").map((kind, place) => kind !== "any" && place + 1)
    : []);

function axis({ slaps, names, pads, tie_ms }) {
  const times = slaps.map((slap) => slap.ms - slap.head_start_ms);
  const first = Math.min(...times);
  const span = 1.1 * Math.max(4 * tie_ms, 1, ...slaps.map((slap) => slap.ms - first));
  const unit = 10 ** Math.floor(Math.log10(span / 2));
  const gap = [1, 2, 5].map((n) => n * unit).find((step) => span / step <= 6) ?? 10 * unit;
  const x = (ms) => EDGE + (ms / span) * (WIDTH - 2 * EDGE);
  const floor = 26 + ROW * slaps.length;
  const ticks = Array.from({ length: Math.floor(span / gap) + 1 }, (_, n) => +(n * gap).toFixed(1));
  const label = (slap, place) => {
    const behind = times[place] - first;
    const start = slap.head_start_ms ? ` (head start ${slap.head_start_ms})` : "";
    return `${names[slap.seat]}: ${behind ? `${milliseconds(behind)} later` : "first"}${start}`;
  };
  const lane = (slap, place) => {
    const [y, at] = [56 + ROW * place, x(times[place] - first)];
    return [
      h("line.lane", { x1: x(0), x2: x(span), y1: y, y2: y }),
      slap.head_start_ms > 0 &&
        h("line.head-start", { x1: at, x2: x(slap.ms - first), y1: y, y2: y }),
      placed(pads[slap.seat], at, y, 22),
      h("text.name", { x: x(0) + 14, y: y - 15 }, label(slap, place)),
    ];
  };
  return h(
    "svg.chart",
    {
      viewBox: `0 0 ${WIDTH} ${floor + 44}`,
      role: "img",
      "aria-label": slaps.map(label).join(". "),
    },
    h("rect.tie", { x: x(0), y: 18, width: Math.max(1.5, x(tie_ms) - x(0)), height: floor - 12 }),
    h("text", { x: x(0), y: 12 }, `a tie is within ${tie_ms} ms`),
    slaps.map(lane),
    h("line.axis", { x1: x(0), x2: x(span), y1: floor + 6, y2: floor + 6 }),
    ticks.map((ms) => [
      h("line.axis", { x1: x(ms), x2: x(ms), y1: floor + 6, y2: floor + 11 }),
      h("text.middle", { x: x(ms), y: floor + 24 }, ms),
    ]),
    h("text.middle", { x: WIDTH / 2, y: floor + 40 }, "milliseconds after the first slap"),
  );
}

function film({ frames, call }, path) {
  // The last frames are still being taken when a call is made.
  const tries = state.local.tries ?? 0;
  if (!frames.length && tries < 4 && !state.local.timer) {
    state.local.timer = setTimeout(() => {
      Object.assign(state.local, { tries: tries + 1, timer: null });
      loaded(path, true);
    }, 600);
  }
  if (!frames.length) return h("p.empty", "No frames were kept for this call.");
  const place =
    state.local.place ??
    Math.max(
      0,
      frames.findLastIndex((ms) => ms <= call.t * 1000),
    );
  const show = (wanted) => remember({ place: Math.min(frames.length - 1, Math.max(0, wanted)) });
  const off = Math.round(frames[place] - call.t * 1000);
  const when = `${Math.abs(off)} ms ${off <= 0 ? "before" : "after"} the call`;
  const oninput = (event) => show(Number(event.target.value));
  return [
    h(
      ".frame",
      h("img.preview", { src: `${path}/${frames[place]}.jpg`, alt: `The pile, ${when}` }),
    ),
    h(
      ".scrubber",
      button("‹", () => show(place - 1), "", { "aria-label": "Frame before" }),
      h("input", {
        type: "range",
        max: frames.length - 1,
        value: place,
        oninput,
        "aria-label": "Frame",
      }),
      button("›", () => show(place + 1), "", { "aria-label": "Frame after" }),
    ),
    h("p.caption", when),
  ];
}

// The pile has gone into a hand and play has moved on, so it is mended by handing cards over.
function overrule({ call, names, pads, number }) {
  if (call.call !== "pile" || call.pile || state.view.match?.number !== number) return null;
  const give = (name) => () => {
    correct("give", call.player, name, call.cards);
    location.hash = "";
  };
  const others = names.map(
    (name, seat) => name !== call.player && button([badge(pads[seat]), name], give(name)),
  );
  return h("details", h("summary", "Give this pile to someone else"), h(".row", others));
}

export function photoFinish(number, t, instead) {
  const path = `/api/matches/${Number(number)}/calls/${Number(t)}`;
  const finish = loaded(path);
  const ways =
    instead ??
    h(
      ".row",
      link("All calls", `#/matches/${Number(number)}`),
      link("Back to the table", "#", "go"),
    );
  if (!finish) return page("loading", "Photo finish", ways);
  const { call, deck, slaps } = finish;
  const { headline, rest, why } = told(call);
  const shown = (call.shown ?? []).map((kind, place, all) =>
    h("li", { class: depthsOf(call).includes(all.length - place) && "matched" }, card(deck, kind)),
  );
  return page(
    "finish",
    `${headline} ${rest}`,
    h(
      ".sides",
      h(".panel", film(finish, path)),
      h(
        ".panel",
        h("ol.shown", shown),
        h(
          "p.caption",
          why,
          call.after_ms > 0 && ` Slapped ${milliseconds(call.after_ms)} after the card.`,
        ),
        slaps.length ? axis(finish) : h("p.empty", "Nobody slapped."),
        slaps
          .filter((slap) => slap.early)
          .map(({ seat }) =>
            h("p.warning", `${finish.names[seat]} slapped before their own card had landed.`),
          ),
        !instead && overrule(finish),
      ),
    ),
    ways,
  );
}
