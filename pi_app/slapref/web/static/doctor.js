import { sign } from "./art.js";
import { failure, forget, loaded } from "./client.js";
import { remember, state } from "./state.js";
import { button, html, link, page, tick, warning } from "./ui.js";

const ROUTE = "/api/doctor";
const STATES = {
  good: ["good", "Good"],
  doubtful: ["ask", "Check"],
  bad: ["bad", "Fault"],
  unknown: ["level", "Unknown"],
};

/** @param {Table.Finding} finding */
const finding = ({ check, state, found, mend }) => html`
  <li class="line">
    ${sign(STATES[state][0])}
    <span class="unseen">${STATES[state][1]}</span>
    <p><b>${check}</b>: ${found}${mend && html`<br /><b>${mend}</b>`}</p>
  </li>`;

/** @param {Table.Finding[]} findings */
const report = (findings, pictures) => html`
  <ul class="panel findings">${findings.map(finding)}</ul>
  <div class="panel">
    <p>A bug report holds these findings, the settings, and the last three matches.</p>
    ${tick("Add pictures", pictures, (pictures) => remember({ pictures }))}
    ${link("Save a bug report", `/api/doctor/report?pictures=${pictures}`, "", { download: "" })}
  </div>`;

const CHECKING = html`
  <p class="empty" role="status">Checking. Lay a card under the camera, and listen…</p>`;

export function doctor() {
  const [findings, failed] = [loaded(ROUTE), failure(ROUTE)];
  const without = failed ? warning("The check did not finish.") : CHECKING;
  const body = html`
    ${findings ? report(findings, state.local.pictures ?? false) : without}
    ${button("Check again", forget, "big", { disabled: !findings && !failed })}`;
  return page("doctor", "Doctor", body);
}
