// Stands in for what headless Chromium lacks: game controllers, and voices.

const controllers = [];
navigator.getGamepads = () => controllers;
window.plugIn = (id, count) => {
  const buttons = Array.from({ length: count }, () => ({ pressed: false }));
  controllers.push({ id, index: controllers.length, buttons, timestamp: performance.now() });
  dispatchEvent(new Event("gamepadconnected"));
};
window.unplug = (index) => {
  controllers[index] = null;
};
window.push = (index, button) => {
  controllers[index].timestamp = performance.now();
  controllers[index].buttons[button].pressed = true;
};

window.said = [];
window.SpeechSynthesisUtterance = class {
  constructor(text) {
    this.text = text;
  }
};
speechSynthesis.getVoices = () => [
  { name: "Remote", lang: "en-GB", localService: false, default: true },
  { name: "Local", lang: "en-GB", localService: true },
];
speechSynthesis.speak = ({ text, voice, volume, onend }) => {
  if (text) window.said.push([text, voice.name, volume]);
  setTimeout(onend, 10);
};
