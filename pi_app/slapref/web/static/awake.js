// Keeps the screen on, where the browser allows: over HTTPS, or on the computer itself.

export function stayAwake() {
  const ask = () => !document.hidden && navigator.wakeLock?.request("screen").catch(() => null);
  document.addEventListener("visibilitychange", ask);
  addEventListener("touchend", ask, { once: true }); // Safari grants it only after a touch
  ask();
}
