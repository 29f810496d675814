// Controls that the table's page and the desk's share.
// In an html`` template a value is always text, never markup, so a name is only ever a name.

import htm from "/static/vendor/htm.module.js";
import { h } from "/static/vendor/preact.module.js";

export const html = htm.bind(h);

const lastShown = new WeakMap();

// A ref that sets a control only when its value changes, and never while it is being typed in.
// Preact's own `value` and `checked` would undo the user's edit at the next view.
export const showing = (value) => (control) => {
  if (!control || lastShown.get(control) === value) return;
  lastShown.set(control, value);
  const typing = control === document.activeElement && control.type.startsWith("text");
  const toMend = control.type.startsWith("text") && control.hasAttribute("aria-invalid");
  if (!typing && !toMend) control[typeof value === "boolean" ? "checked" : "value"] = value;
};

// Takes a refused text out of its box, unless it is being mended.
export function showAgain(control) {
  const value = lastShown.get(control);
  if (typeof value !== "string" || control === document.activeElement) return;
  control.value = value;
}

export const page = (key, title, body) =>
  html`<main class="page" key=${key}><h1 tabindex="-1">${title}</h1>${body}</main>`;

export const panel = (title, body) =>
  html`<section class="panel"><h2>${title}</h2>${body}</section>`;

// A player's name, in smaller letters the longer it is, so that it wraps between its words.
// With `kind` "one-line" it ends in an ellipsis instead of wrapping.
export function playerName(name, kind = "") {
  const longest = Math.max(name.length / 2, ...name.split(/[\s-]/).map((word) => word.length));
  const size = longest > 20 ? "longest" : longest > 12 ? "long" : "";
  return html`<span class="person ${size} ${kind}" title=${kind ? name : null}>${name}</span>`;
}

export const empty = (text) => html`<p class="empty">${text}</p>`;

export const warning = (text, role) => html`<p class="warning" role=${role}>${text}</p>`;

export const row = (...buttons) => html`<div class="row">${buttons}</div>`;

export const button = (label, onclick, kind = "", more = {}) =>
  html`<button type="button" class=${kind} onclick=${onclick} ...${more}>${label}</button>`;

export const link = (label, href, kind = "", more = {}) =>
  html`<a class="button ${kind}" href=${href} ...${more}>${label}</a>`;

export const field = (label, control) =>
  html`<label class="field"><span>${label}</span>${control}</label>`;

export function select(label, options, value, choose) {
  const list = options.map(([key, text]) => html`<option value=${key}>${text}</option>`);
  return field(
    label,
    html`<select ref=${showing(value)} onchange=${edited(choose)}>${list}</select>`,
  );
}

export function textBox(label, value, change, more = {}) {
  const kept = { ref: showing(value), onchange: edited(change) };
  return field(label, html`<input type="text" maxlength="40" ...${kept} ...${more} />`);
}

export function tick(label, checked, change) {
  const onchange = (event) => change(event.target.checked);
  return html`
    <label class="line switch">
      <input type="checkbox" ref=${showing(checked)} onchange=${onchange} />${label}
    </label>`;
}

export function filePicker(label, accept, open) {
  const onchange = async ({ target }) => {
    if (target.files[0]) await open(target.files[0]);
    target.value = "";
  };
  return field(label, html`<input type="file" accept=${accept} onchange=${onchange} />`);
}

export const stepper = (what, value, change, least = 0) => html`
  <div class="line stepper">
    ${button("−", () => change(Math.max(least, value - 1)), "", { "aria-label": `Fewer ${what}` })}
    <b>${value}</b>
    ${button("+", () => change(value + 1), "", { "aria-label": `More ${what}` })}
  </div>`;

export const input = (name, more = {}) =>
  html`<input type="text" name=${name} autocomplete="off" required ...${more} />`;

export const edited = (change) => (event) => change(event.target.value);

// Old browsers do not say which button submitted a form. Enter clicks the first.
/** @type {HTMLButtonElement | null} */
let pressed = null;
addEventListener("click", ({ target }) => {
  pressed = target instanceof Element ? target.closest("button") : null;
});

// A form's handler. `act` gets its fields and the button's value. If it succeeds, the form clears.
export const submitted = (act) => async (event) => {
  event.preventDefault();
  const form = event.target;
  if (await act(new FormData(form), pressed?.form === form ? pressed?.value : undefined))
    form.reset();
};

export const form = (kind, fields, label, act) =>
  html`<form class=${kind} onsubmit=${submitted(act)}>${fields}<button class="go">${label}</button></form>`;

export const last = (list) => list[list.length - 1];

export const words = (text) => text.split(/[\s,;]+/).filter(Boolean);

export const count = (number, what) => `${number} ${what}${number === 1 ? "" : "s"}`;

export const minutes = (s) =>
  `${Math.floor(s / 60)}:${String(Math.floor(s % 60)).padStart(2, "0")}`;

export const milliseconds = (ms) => `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;

export const dateAndTime = (when) =>
  new Date(when).toLocaleString([], {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
