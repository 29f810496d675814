// Sends presses to the referee, each with the time at which this browser saw it.
// Every ping is answered, which lets the referee map this clock and know that nothing is missing.

import { socketTo } from "./client.js";

const REFUSED = 1008;
const SILENCE_MS = 1500;

// Some browsers stamp an event by another clock, after a sleep.
const trusted = (stamp, now) => (stamp <= now && stamp > now - 1000 ? stamp : now);

// `pads` gives the pads that this page has now. `show` gets each view, and whether it is online.
/** @param {string} token @param {() => number[]} pads */
export function padLink(token, pads, show = (_state) => {}) {
  /** @type {WebSocket} */
  let socket;
  let heard = 0;
  let heardAt = 0;
  /** @param {[number, number][]} presses */
  const report = (presses) => {
    const held = pads();
    /** @type {FromPad.Report} */
    const message = { heard, now: performance.now(), pads: held, presses };
    if (heard && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
  const connect = () => {
    if (socket) Object.assign(socket, { onmessage: null, onclose: null }).close();
    [heard, heardAt] = [0, performance.now()];
    socket = socketTo(`/pads?${new URLSearchParams({ token })}`);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (typeof message !== "number") return show({ view: message, online: true, refused: false });
      [heard, heardAt] = [message, performance.now()];
      report([]);
    };
    socket.onclose = ({ code }) => show({ online: false, refused: code === REFUSED });
  };
  // A socket that the Wi-Fi has dropped can stay open for minutes.
  setInterval(() => {
    if (performance.now() - heardAt < SILENCE_MS) return;
    show({ online: false });
    connect();
  }, 250);
  connect();
  return (stamp, pressed) => report(pressed.map((pad) => [trusted(stamp, performance.now()), pad]));
}
