// Builds Preact's elements from selectors, for the screens that are not yet templates.

import { count, edited, html, showing } from "./ui.js";
import { h as element } from "./vendor/preact.module.js";

export { button, field, stepper } from "./ui.js";

export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object ? rest.shift() : {};
  props.class = [...classes, props.class].filter(Boolean).join(" ");
  props.key = props["data-key"];
  props["aria-current"] ||= null;
  if (tag === "input") {
    props.ref = showing(props.checked ?? props.value);
    props.checked = props.value = undefined;
  }
  return element(tag || "div", props, ...rest);
}

export const select = (options, value, choose) => html`
  <select ref=${showing(value)} onchange=${edited(choose)}>
    ${options.map(([key, text]) => html`<option value=${key}>${text}</option>`)}
  </select>`;

export const textBox = (value, change, more) =>
  h("input", { type: "text", value, onchange: edited(change), ...more });

export const cards = (number) => count(number, "card");

export const page = (key, title, ...body) =>
  h("main.page", { "data-key": key }, h("h1", { tabindex: -1 }, title), body);
