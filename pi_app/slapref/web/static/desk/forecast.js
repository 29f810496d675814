// The rounds that the plan leads to, and about how long they will take.

import { count, html, warning } from "../ui.js";

const duration = (minutes) =>
  [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 && `${minutes % 60} min`]
    .filter(Boolean)
    .join(" ");

/** @param {Desk.Plan} plan @param {Desk.DivisionForecast} division */
function stages({ system, groups }, { name, players, rounds, knockout_rounds }) {
  const opening = system === "swiss" ? "Swiss" : groups > 1 ? "group" : "round-robin";
  const parts = [
    rounds > 0 && count(rounds, `${opening} round`),
    knockout_rounds > 0 && count(knockout_rounds, "knockout round"),
  ];
  const played = parts.filter(Boolean).join(", then ") || "no rounds";
  return html`<li>${name && html`<b>${name}: </b>`}${count(players, "player")}, ${played}</li>`;
}

/** @param {Desk.Plan} plan @param {Desk.ArbitersView} desk */
export function forecast(plan, { forecast: ahead, warnings }) {
  if (!ahead?.minutes) return warnings.map((text) => warning(text));
  const tables = count(ahead.tables || ahead.tables_wanted, "table");
  return html`
    <ul>${ahead.divisions.map((division) => stages(plan, division))}</ul>
    <p><b>About ${duration(ahead.minutes)}</b> on ${tables}, if every game runs to its clock.</p>
    ${warnings.map((text) => warning(text))}`;
}
