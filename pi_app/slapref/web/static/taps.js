// Makes one tap of a double tap, since the second could land on whatever the first brought up.

const COVERED_MS = 500;
const STEPPING = ".stepper, .frames"; // whose buttons are meant to be tapped again and again

// Covers the spot that was tapped for a moment, on a click of a control while `applies()`.
export function coverTaps(applies) {
  /** @param {MouseEvent} event */
  const coverTap = ({ target, detail, clientX, clientY }) => {
    const control = target instanceof Element && target.closest("button, a");
    const byKey = !detail;
    if (!control || byKey || control.closest(STEPPING) || !applies()) return;
    const cover = document.createElement("div");
    cover.className = "tap-cover";
    Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
    cover.onclick = () => {}; // or a phone passes the tap to the nearest button
    document.body.append(cover);
    setTimeout(() => cover.remove(), COVERED_MS);
  };
  addEventListener("click", coverTap, true);
}
