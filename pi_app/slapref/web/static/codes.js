// The QR codes that bring in phones and tablets.

import { badge } from "./art.js";
import { loaded, redraw } from "./client.js";
import { html, page, playerName, select } from "./ui.js";

let address = ""; // another of the computer's, if a phone cannot reach the usual one

/** @returns {Partial<Table.Invitation>} */
const invitation = () => loaded("/api/pairing") ?? {};

const code = (route, more, title, alt) => html`
  <div class="panel" key=${route + JSON.stringify(more)}>
    <h2 class="lead">${title}</h2>
    <img class="code" src="/api/${route}.svg?${new URLSearchParams({ address, ...more })}" alt=${alt} />
  </div>`;

export const padCode = (pad, name) =>
  code("pad", { pad }, [badge(pad), " ", playerName(name)], `A QR code for the pad of ${name}`);
export const tabletCode = () =>
  code("pad", {}, "Scan this with the tablet", "A QR code for the tablet");
export const cameraCode = () =>
  code("camera", {}, "Scan this with the camera phone", "A QR code for the camera");

export function cannotConnect() {
  const { address: usual = "", others = [] } = invitation();
  const choices = [usual, ...others].map((each) => [each, each]);
  const change = (chosen) => {
    address = chosen;
    redraw();
  };
  return html`
    <details>
      <summary>The phone cannot open it</summary>
      <div class="panel">
        <p>Put it on the same Wi-Fi as the computer, and not on a guest network. Turn off any VPN.</p>
        <p><b>Windows:</b> in Settings, make the Wi-Fi a private network. Then search for "Allow an
          app through Windows Firewall", and tick Python.</p>
        <p><b>Mac:</b> in System Settings, Network, Firewall, Options, allow Python.</p>
        ${others.length > 0 && select("Or try another address", choices, address || usual, change)}
      </div>
    </details>`;
}

/** @param {Table.SetUpView} setUp @param {Table.MatchView | null} match */
export function invite({ preferences, pads }, match) {
  const { pin = "", address: usual = "" } = invitation();
  const players = pads.kind === "tablet" ? [] : (match ?? preferences).players;
  const phones = players.map(({ pad, name }) => padCode(pad, name));
  const spare = html`<details><summary>A phone in place of a pad</summary><div class="codes">${phones}</div></details>`;
  const body = html`
    <div class="codes">
      ${preferences.camera === "phone" && cameraCode()}
      ${pads.kind === "tablet" && tabletCode()}
      ${pads.kind === "phones" && phones}
      ${code("pairing", {}, "To run the game", "A QR code that pairs a phone")}
    </div>
    <p class="lead">Or open <b>${address || usual}</b> and give the PIN <b>${pin}</b>.</p>
    <p class="lead">A TV needs no PIN: <b>${address || usual}/watch</b></p>
    ${pads.kind !== "phones" && phones.length > 0 && spare}
    ${cannotConnect()}`;
  return page("invite", "Add a phone or a TV", body);
}
