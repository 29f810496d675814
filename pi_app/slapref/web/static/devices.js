// The first step of set-up, which asks what the family has.

import { catalog } from "./catalog.js";
import { ask, forget, loaded } from "./client.js";
import { onward, step, troubles } from "./home.js";
import { choose } from "./state.js";
import { button, html, link } from "./ui.js";

const PHONE = "Propped over the table on some books. It needs good Wi-Fi.";
const NONE = "slapref is a buzzer: it says who was first, and you judge the cards.";
const WEBCAM = "It must look down at the pile. A laptop's own looks at faces.";

function choice(group, value, chosen, pick, title, about, picture) {
  return html`
    <label class="panel choice" key=${value}>
      <input type="radio" name=${group} checked=${value === chosen} onchange=${() => pick(value)} />
      <span><b>${title}</b><small>${about}</small></span>
      ${picture && html`<img src=${picture} alt="What it sees" />`}
    </label>`;
}

/** @param {Table.SetUpView} setUp */
function cameras({ preferences: { camera }, camera: seen, found, troubles }) {
  /** @type {Table.Webcam[] | undefined} */
  const webcams = loaded("/api/cameras");
  const option = (value, title, about, picture) => {
    const working = value === camera && seen && !troubles.camera;
    const shown = working ? "/api/preview.jpg" : picture;
    return choice("camera", value, camera, (camera) => choose({ camera }), title, about, shown);
  };
  const listed = ({ camera, name, pictured }) =>
    option(String(camera), name, WEBCAM, pictured && `/api/cameras/${camera}.jpg`);
  return html`
    <div class="list" role="radiogroup" aria-label="The camera">
      <h2>To see the cards</h2>
      ${found.includes("pi") && option("pi", "The Pi's camera", "The quickest and steadiest.")}
      ${webcams?.map(listed) ?? html`<p class="empty">Looking for webcams…</p>`}
      ${option("phone", "A phone", PHONE)}
      ${option("none", "No camera", NONE)}
      ${button("Look for webcams again", forget, "quiet")}
    </div>`;
}

/** @param {Table.SetUpView} setUp */
function pads({ preferences, found }) {
  const pick = (pads) => {
    const change = () => choose({ pads, players: [] });
    if (!preferences.players.length) return change();
    ask("Change the pads?", "Everyone must take a seat again.", "Yes", change);
  };
  const option = ({ name, label, fairness, tie_ms }) => {
    const title = found.includes(name) ? `${label} (found)` : label;
    const least = name === "phones" ? " or more, with the Wi-Fi," : "";
    const about = `${fairness} Slaps within ${tie_ms} ms${least} tie.`;
    return choice("pads", name, preferences.pads, pick, title, about);
  };
  return html`
    <div class="list" role="radiogroup" aria-label="The pads">
      <h2>To slap</h2>
      ${catalog.pads.map(option)}
    </div>`;
}

/** @param {Table.SetUpView} setUp */
export function devices(setUp) {
  const body = html`
    ${troubles(setUp)}
    <div class="sides">${cameras(setUp)}${pads(setUp)}</div>
    ${onward({ others: link("Sound", "#/sound", "big") })}`;
  return step("What do you have?", body);
}
