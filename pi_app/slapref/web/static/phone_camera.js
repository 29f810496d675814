// A phone as the camera. It posts each frame with the time at which it was taken.

import { render } from "/static/vendor/preact.module.js";
import { propped } from "./art.js";
import { stayAwake } from "./awake.js";
import { client, complain, element, pairByLink, redraw, request } from "./client.js";
import { button, html, page, warning } from "./ui.js";

const [LONG_SIDE, QUALITY] = [1280, 0.8];
const IN_FLIGHT = 2; // any frame beyond these is dropped, so a slow network builds no queue
const [SYNC_MS, GIVE_UP_MS] = [200, 2000];
const REFUSALS = {
  NotAllowedError: "The camera is blocked. Allow it in this site's settings, and try again.",
  NotFoundError: "This device has no camera. Scan the code with a phone.",
};

const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
const canvas = document.createElement("canvas");
const fresh = () => Math.floor(Math.random() * 2 ** 50);
let [run, heard, sending, sent, rate] = [fresh(), 0, 0, 0, 0];
let filming = false;

// With no frame it only compares the clocks, which a small message does best.
async function post(of, taken, body) {
  const times = { run: of, heard, taken, now: performance.now() };
  const query = Object.entries(times).map((pair) => pair.join("="));
  const limit = new AbortController();
  setTimeout(() => limit.abort(), GIVE_UP_MS);
  const options = { method: "POST", body, signal: limit.signal };
  const stamp = await request(`/api/camera/frames?${query.join("&")}`, options);
  if (!stamp) return;
  heard = Math.max(heard, stamp);
  sent += Number(Boolean(body));
  if (client.error) complain("");
}

async function send(taken) {
  const { videoWidth: width, videoHeight: height } = video;
  if (sending >= IN_FLIGHT || !heard || !width || document.hidden) return;
  const [of, zoom] = [run, Math.min(1, LONG_SIDE / Math.max(width, height))];
  Object.assign(canvas, { width: Math.round(width * zoom), height: Math.round(height * zoom) });
  canvas.getContext("2d", { alpha: false })?.drawImage(video, 0, 0, canvas.width, canvas.height);
  sending += 1;
  const jpeg = await new Promise((done) => canvas.toBlob(done, "image/jpeg", QUALITY));
  if (jpeg && of === run) await post(of, taken, jpeg);
  sending -= 1;
}

function sendEachFrame() {
  if (!video.requestVideoFrameCallback) {
    setInterval(() => send(performance.now()), 1000 / 30);
    return;
  }
  const next = (now, { captureTime = now }) => {
    video.requestVideoFrameCallback(next);
    send(Math.max(0, captureTime));
  };
  video.requestVideoFrameCallback(next);
}

// The picture has been turned or has stopped, so the referee must look at the table afresh.
function endRun() {
  fetch(`/api/camera/frames?run=${run}`, { method: "DELETE", keepalive: true }).catch(() => null);
  [run, heard] = [fresh(), 0];
}

async function film() {
  const size = { width: { ideal: LONG_SIDE }, height: { ideal: 720 } };
  const wanted = { video: { facingMode: "environment", frameRate: { ideal: 30 }, ...size } };
  try {
    if (video.srcObject instanceof MediaStream) video.srcObject.getVideoTracks()[0].stop();
    const stream = await navigator.mediaDevices.getUserMedia(wanted);
    stream.getVideoTracks()[0].onended = () => {
      filming = false;
      endRun();
      redraw();
    };
    Object.assign(video, { srcObject: stream, className: "preview" });
    filming = true;
    complain("");
    await video.play();
  } catch (error) {
    filming = false;
    const name = /** @type {Error} */ (error).name;
    complain(REFUSALS[name] ?? "The camera is busy. Close other apps that use it, and try again.");
  }
}

async function goSecure() {
  const link = await request("/api/camera/secure", { method: "POST" });
  if (link) location.href = link;
}

const warned = () => html`
  <div class="panel">
    <p>
      A browser gives its camera only to a secure page. slapref makes its own certificate, which your
      browser has never seen, so it will warn you. The pictures go only to the referee.
    </p>
    <p><b>Safari:</b> tap Show Details, then "visit this website", then Visit Website.</p>
    <p><b>Chrome:</b> tap Advanced, then Proceed.</p>
    <p><b>Firefox:</b> tap Advanced, then Accept the Risk.</p>
  </div>
  ${button("Go on to the warning", goSecure, "go big")}`;

const propping = () => html`
  <div class="panel">
    ${propped()}
    <p>
      Lay the phone face up on a cereal box or a stack of books, 30 to 40 cm high, with its camera
      over the edge and above the pile. Put a book on its other end. Lock its rotation, and plug it in.
    </p>
  </div>
  ${button("Start the camera", film, "go big")}`;

const showVideo = (frame) => frame && !frame.firstChild && frame.append(video);
const sendingNow = () => html`
  <div class="frame" ref=${showVideo}></div>
  <p class="lead" role="status">Sending ${rate} frames a second. Leave this page open.</p>`;

client.draw = () => {
  const body = !isSecureContext ? warned() : filming ? sendingNow() : propping();
  const trouble = client.error && warning(client.error, "alert");
  render(page("camera", "This phone is the camera", [trouble, body]), element("app"));
};

document.addEventListener("visibilitychange", () => {
  if (filming && document.hidden) endRun();
  else if (filming) film();
});
addEventListener("orientationchange", () => filming && endRun());
setInterval(() => filming && !document.hidden && post(run, 0), SYNC_MS);
setInterval(() => {
  [rate, sent] = [sent, 0];
  redraw();
}, 1000);
if (!pairByLink()) {
  sendEachFrame();
  stayAwake();
  redraw();
}
