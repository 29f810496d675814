// The page as the referee's voice, and the screen on which the sound is chosen.

import { catalog } from "./catalog.js";
import { client, redraw } from "./client.js";
import { send, state } from "./state.js";
import { button, edited, field, html, page, row, select, showing, tick, warning } from "./ui.js";

const TAB = Math.floor(Math.random() * 2 ** 50);
const LONGEST_MS = 15000; // some browsers never say that a line has ended

/** @type {AudioContext | null} */
let audio = null;
let chimed = 0; // these three are the numbers of lines
let begun = 0;
let speaking = 0;

const sound = () => state.view?.paired?.sound;
const level = () => ((state.view?.paired?.set_up.preferences.volume ?? 100) / 100) ** 2;

// A voice on a server would send the players' names there, and lag.
function localVoice() {
  const local = (window.speechSynthesis?.getVoices() ?? []).filter((it) => it.localService);
  const english = local.filter(({ lang }) => lang.startsWith("en"));
  return english.find((voice) => voice.default) ?? english[0] ?? local[0];
}

function chime(name) {
  if (!audio) return;
  let t = audio.currentTime;
  for (const [pitch, seconds] of catalog.chimes[name]) {
    const [tone, gain] = [audio.createOscillator(), audio.createGain()];
    tone.type = "triangle";
    tone.frequency.value = pitch;
    gain.gain.setValueAtTime(pitch && 0.6 * level(), t);
    gain.gain.linearRampToValueAtTime(0, t + seconds);
    tone.connect(gain).connect(audio.destination);
    tone.start(t);
    t += seconds;
    tone.stop(t);
  }
}

/** @param {Table.SpokenLine} line */
function speak({ number, text }, voice) {
  const ended = () => {
    if (speaking !== number) return;
    speaking = 0;
    followSound();
  };
  const said = new SpeechSynthesisUtterance(text);
  Object.assign(said, { voice, lang: voice.lang, volume: level(), onend: ended, onerror: ended });
  begun = speaking = number;
  speechSynthesis.speak(said);
  setTimeout(ended, LONGEST_MS);
}

// Call it with each view. The referee drops the lines that are stale, so only these are said.
export function followSound() {
  const { tab, lines = [], cut = 0 } = sound() ?? {};
  if (speaking && (tab !== TAB || speaking <= cut)) {
    speaking = 0;
    speechSynthesis.cancel();
  }
  if (tab !== TAB) {
    chimed = begun = 0;
    return;
  }
  for (const line of lines.filter(({ number }) => number > chimed)) {
    chimed = line.number;
    if (line.chime) chime(line.chime);
  }
  const [next, voice] = [lines.find(({ number, text }) => text && number > begun), localVoice()];
  if (next && voice && !speaking) speak(next, voice);
}

// A browser makes a sound only once a tap has started one.
function speakHere() {
  audio = audio ?? new (window.AudioContext ?? Reflect.get(window, "webkitAudioContext"))();
  audio?.resume();
  window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  localStorage.setItem("speaks", "yes");
  send({ do: "speak", tab: TAB });
}

function speakThere() {
  localStorage.removeItem("speaks");
  send({ do: "speak", tab: null });
}

// The device that was chosen takes the voice again when its link returns, or at its first tap.
const isMissed = () => sound()?.tab === null && Boolean(localStorage.getItem("speaks"));
addEventListener("click", () => isMissed() && speakHere());
window.speechSynthesis?.addEventListener?.("voiceschanged", redraw);

/** @param {Table.SoundView | null | undefined} before */
export function keepVoice(before) {
  if (before?.tab !== TAB || sound()?.tab === TAB) return;
  if (!client.online && isMissed()) queueMicrotask(speakHere);
  else localStorage.removeItem("speaks"); // another device was chosen
}

export const say = (text) => send({ do: "say", text });

export const tapToHear = () => isMissed() && button("Tap to hear the calls here", () => {}, "go");

const sayTest = () => say("This is slapref. Can you hear me?");

function speakerChoice(chosen) {
  const { sound_cards: cards = [], in_use: used } = sound() ?? {};
  if (!cards.length && !chosen) return null;
  const options = [
    ["", "Choose for me"],
    ...cards.map(({ id, name }) => [id, name]),
    ["default", "The system's usual speaker"],
  ];
  if (!options.some(([id]) => id === chosen)) options.push([chosen, `${chosen} (unplugged)`]);
  const choose = (speaker) => {
    send({ do: "speaker", speaker });
    sayTest();
  };
  // Keyed, since a list that is reused keeps the place of its choice, and not the choice.
  return html`<div key=${options.join()}>${select("Speaker", options, chosen, choose)}</div>
    ${used && html`<p>Last played on: ${used.name}</p>`}`;
}

/** @param {Table.SetUpView} setUp */
export function soundPage({ preferences: { volume, muted, speaker }, troubles }) {
  const tab = sound()?.tab ?? null;
  const choice = (label, pressed, act) => button(label, act, "", { "aria-pressed": pressed });
  const slide = edited((to) => send({ do: "volume", volume: Number(to), muted }));
  const slider = html`<input type="range" ref=${showing(volume)} onchange=${slide} />`;
  const mute = tab === TAB && !localVoice();
  const body = html`
    <div class="panel">
      <h2>Which device speaks?</h2>
      ${row(
        choice("The computer or Pi", tab === null, speakThere),
        choice("This one", tab === TAB, speakHere),
      )}
      ${tab !== null && tab !== TAB && html`<p>Another phone or tablet is speaking.</p>`}
      ${troubles.speaker && warning(troubles.speaker, "alert")}
      ${mute && warning("This browser has no voice of its own, so it will only chime.", "alert")}
      ${tab === null && speakerChoice(speaker)}
      ${field("Volume", slider)}
      ${tick("Mute", muted, (muted) => send({ do: "volume", volume, muted }))}
      ${button("Test the sound", sayTest)}
    </div>`;
  return page("sound", "Sound", body);
}
