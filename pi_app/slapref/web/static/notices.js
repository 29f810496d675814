// What is laid over a screen: a refusal, a question before work is lost, and the lost link.
// None takes up room on the page, so nothing moves under a finger when it comes or goes.

import { button, html, row, showAgain } from "./ui.js";

const [GAP, EDGE] = [10, 8];

/** @type {Element | null} */
let used = null;
/** @type {Element | null} */
let marked = null;

function use({ target }) {
  const control = target.closest?.("button, a, input, select, textarea, svg.marker");
  if (!control || control.closest(".question, .refusal")) return;
  const typedIn = control.type === "submit" && control.form?.querySelectorAll("input");
  used = typedIn?.length === 1 ? typedIn[0] : control;
}
for (const name of ["click", "change"]) addEventListener(name, use, true);

// The control that was last pressed or changed. A form with one box counts as that box.
export const lastUsed = () => used;

export const refusal = (text, dismiss) => html`
  <div class="line toast refusal" key="refusal" role="alert">
    <p class="wide" id="refusal">${text}</p>${button("OK", dismiss)}
  </div>`;

export const lostLink = (server) => html`
  <div class="toast lost" key="lost" role="alert">
    <p><b>${server} is not answering.</b> Check its power and the Wi-Fi. I will keep trying.</p>
  </div>`;

// Marks a control as the cause of the refusal, or none.
export function mark(cause) {
  if (cause === marked) return;
  for (const name of ["aria-invalid", "aria-describedby"]) marked?.removeAttribute(name);
  if (marked) showAgain(marked);
  marked = cause;
  cause?.setAttribute("aria-describedby", "refusal");
  if (cause?.matches("input, select, textarea")) cause.setAttribute("aria-invalid", "true");
}

// Puts the refusal over a box or under a button, where it hides neither the mend nor the way on.
// With no cause on the screen it stays at the foot.
export function placeRefusal() {
  const bubble = document.querySelector(".refusal");
  if (!(bubble instanceof HTMLElement)) return;
  const isNew = !bubble.dataset.side;
  const box = (marked?.closest("label") ?? marked)?.getBoundingClientRect();
  const above = scrollY + (box?.top ?? 0); // before moving the bubble can scroll the page
  bubble.style.cssText = "";
  if (!box?.width) return bubble.removeAttribute("data-side");
  bubble.dataset.side = "above";
  const { offsetWidth: width, offsetHeight: height } = bubble;
  const middle = box.left + box.width / 2;
  const most = document.documentElement.clientWidth - width - EDGE;
  const left = Math.max(EDGE, Math.min(middle - width / 2, most));
  const [over, under] = [above - height - GAP, above + box.height + GAP];
  const hasRoom = !marked?.closest(".game") || under + height < innerHeight;
  const isUnder = over < 0 || (hasRoom && marked?.matches("button, a"));
  const top = isUnder ? under : over;
  if (isUnder) bubble.dataset.side = "below";
  bubble.style.cssText = `width: ${width + 1}px; left: ${left}px; top: ${top}px; --arrow: ${middle - left}px`;
  if (isNew) bubble.scrollIntoView({ block: "nearest" });
}

/** @typedef {{question: string, loss: string, yes: string, act(): unknown}} Question */

/** @param {Question} asked @param {(yes: boolean) => void} answer */
export function question({ question, loss, yes }, answer) {
  // The second half of a double click may land here.
  const agree = ({ detail }) => detail < 2 && answer(true);
  // Focus stays on the two buttons.
  const onkeydown = (event) => {
    if (event.key === "Escape") answer(false);
    if (event.key !== "Tab") return;
    event.preventDefault();
    event.currentTarget.querySelector("button:not(:focus)").focus();
  };
  return html`
    <div class="question" key="question" onkeydown=${onkeydown}>
      <div class="panel" role="alertdialog" aria-modal="true" aria-labelledby="question" aria-describedby="loss">
        <h2 id="question">${question}</h2>
        <p id="loss">${loss}</p>
        ${row(
          button("No, go back", () => answer(false)),
          button(yes, agree, "danger"),
        )}
      </div>
    </div>`;
}
