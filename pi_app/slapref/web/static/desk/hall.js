// The arbiter's controls for the hall: the projector, its clock, and the list for the wall.

import { valuesOf } from "../catalog.js";
import { complain } from "../client.js";
import * as ui from "../ui.js";
import { button, empty, html, link, panel, row } from "../ui.js";
import { finder, seated } from "./finder.js";
import { current, send, state } from "./state.js";

const MOST_MINUTES = 1440;
const TOPS = [[0, "Everyone"], ...[3, 5, 8, 10, 16].map((top) => [top, `The top ${top}`])];

/** @param {Desk.ClockView | undefined} clock */
export function clockFace(clock) {
  if (!clock) return null;
  const { left_s, running } = clock;
  const text =
    left_s > 0 ? [ui.minutes(left_s), !running && html`<small> paused</small>`] : "Time!";
  return html`<p class="hall-clock ${left_s > 0 ? "" : "up"}" role="timer">${text}</p>`;
}

/** @param {Desk.EventView} event */
export function clockControls(event) {
  const clock = state.view?.event.clock;
  const set = (seconds, running) => send({ do: "set_clock", seconds, running });
  if (clock) {
    const label = clock.running ? "Pause the clock" : "Carry on";
    const toggle = clock.left_s > 0 && button(label, () => set(clock.left_s, !clock.running));
    return [
      clockFace(clock),
      row(
        toggle,
        button("Clear the clock", () => set(0, false)),
      ),
    ];
  }
  const start = (data) => {
    const minutes = Number(data.get("minutes").replace(",", "."));
    if (minutes > 0 && minutes <= MOST_MINUTES) return set(60 * minutes, true);
    return complain(
      `the clock needs its minutes. Give a number up to ${MOST_MINUTES}, such as 10.`,
    );
  };
  const usual = Number(ui.last(valuesOf(event.plan.rules, "limit_s"))) / 60 || 10;
  const length = ui.input("minutes", {
    inputmode: "decimal",
    ref: ui.showing(`${+usual.toFixed(2)}`),
  });
  return ui.form("line inline", ui.field("Minutes", length), "Start the clock", start);
}

function invitation() {
  /** @type {Table.Invitation | undefined} */
  const desk = current("/api/pairing");
  return html`
    <div class="line watch-code">
      <img src="/api/watch.svg" alt="A QR code of that address" />
      <p>Find your table on a phone, with no PIN: <code>${desk?.address}/watch</code></p>
    </div>`;
}

/** @param {Desk.EventView} event */
export function hallPage(event) {
  const { short_names, top } = event.display;
  const set = (changes) => send({ do: "set_display", short_names, top, ...changes });
  const shown = panel("The projector and phones", [
    invitation(),
    ui.tick("Show first names and initials only", short_names, (short_names) =>
      set({ short_names }),
    ),
    html`<small>That also hides the names of players without consent.</small>`,
    ui.select("Standings show", TOPS, top, (top) => set({ top: Number(top) })),
    link("Open the projector", "/watch", "", { target: "_blank" }),
  ]);
  const paper = row(
    link("Who sits where", "#/seating"),
    link("Slips to print", "#/slips"),
    link("Enter slips", "#/enter"),
  );
  return html`
    <div class="sides">
      ${shown}
      <div class="list">
        ${panel("The clock for tables with no box", clockControls(event))}
        ${panel("On paper", paper)}
      </div>
    </div>
    ${!event.started && link("Next: play", "#/play", "go big")}`;
}

/** @param {Desk.EventView} event */
export function seatingPage(event) {
  const all = seated(event);
  if (!all.length) return empty("Nobody has a match just now.");
  return [row(button("Print", () => print(), "go")), invitation(), finder(all)];
}
