// Shrinks the boxes of a screen that cannot scroll, each until all that it holds is in view.

const SMALLEST = 0.3;
const TRIES = 6;

// Scroll sizes alone would miss what spills to the left or the top of a box that centres it.
function overflows(box) {
  const outer = box.getBoundingClientRect();
  const margin = box.clientLeft + Number.parseFloat(getComputedStyle(box).paddingLeft) / 2 - 0.5;
  const spills = (part) => {
    const { left, right, top, bottom, width } = part.getBoundingClientRect();
    const room = [left - outer.left, outer.right - right, top - outer.top, outer.bottom - bottom];
    return width > 1 && !part.ownerSVGElement && Math.min(...room) < margin;
  };
  return box.scrollWidth > box.clientWidth + 1 || [...box.querySelectorAll("*")].some(spills);
}

// The style sheet multiplies the box's font size by --fit.
function fit(box) {
  const fitsAt = (scale) => {
    box.style.setProperty("--fit", scale);
    return !overflows(box);
  };
  if (fitsAt(1)) return;
  let [small, large] = [SMALLEST, 1];
  for (let n = 0; n < TRIES; n++) {
    const middle = (small + large) / 2;
    if (fitsAt(middle)) small = middle;
    else large = middle;
  }
  fitsAt(small);
}

// A ref for a screen, which fits the boxes that the selectors find in it, in that order.
export function fitting(...selectors) {
  /** @type {HTMLElement | null} */
  let screen = null;
  const fitAll = () => {
    for (const selector of selectors) screen?.querySelectorAll(selector).forEach(fit);
  };
  const changes = new MutationObserver(fitAll);
  addEventListener("resize", fitAll);
  addEventListener("animationend", fitAll);
  return (element) => {
    screen = element;
    changes.disconnect();
    if (element) changes.observe(element, { childList: true, characterData: true, subtree: true });
    queueMicrotask(fitAll);
  };
}
