// The screen stays on, an alert can be heard, and the colours suit the room.

import { inMemory } from "./api.js";
import { keep, recall } from "./storage.js";

let lock = null;
let sound = null;
let video = null;

// Only HTTPS has a wake lock. On plain HTTP a video with a sound track does the same, once a tap lets it play.
// That stops the tablet's music on iOS, so a lock that is refused is only asked for again at the next tap.
export async function stayAwake() {
  if (document.hidden || (lock && !lock.released)) return;
  lock = await navigator.wakeLock?.request("screen").catch(() => null);
  if ("wakeLock" in navigator) return;
  if (!video) {
    video = Object.assign(document.createElement("video"), {
      id: "awake",
      playsInline: true,
      hidden: true,
    });
    // Safari lets the screen sleep for a video that loops, so this one is wound back before its end.
    video.ontimeupdate = () => video.currentTime > 1 && (video.currentTime = 0);
    document.body.append(video);
  }
  // Safari's player does not share the page's exception for the certificate.
  if (!video.src) await inMemory("/awake.mp4").then((src) => (video.src = src), () => {});
  video.play().catch(() => {});
}

export function watchOverScreen() {
  document.addEventListener("visibilitychange", stayAwake);
  document.addEventListener("click", stayAwake);
  applyTheme();
  stayAwake();
}

// iOS plays nothing until a tap has started the sound.
export function unlockSound() {
  sound ??= new AudioContext();
  sound.resume();
}

function play(frequencies, apart, type) {
  if (!sound) return;
  frequencies.forEach((frequency, index) => {
    const [tone, volume, at] = [sound.createOscillator(), sound.createGain(), sound.currentTime + index * apart];
    tone.type = type;
    tone.frequency.value = frequency;
    volume.gain.setValueAtTime(0.3, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + 2.2 * apart);
    tone.connect(volume);
    volume.connect(sound.destination);
    tone.start(at);
    tone.stop(at + 2.2 * apart);
  });
}

// An alert is the guard's secret, so it is silent unless asked for. The table's tunes sound unless silenced.
export const chime = () => recall("sound") && play([660, 880], 0.16, "sine");
export const gotchaTune = () => recall("voice") !== false && play([392, 370, 349, 262], 0.3, "sawtooth");
export const winTune = () => recall("voice") !== false && play([523, 659, 784, 1047, 784, 1047], 0.15, "triangle");

const system = matchMedia("(prefers-color-scheme: dark)");
system.onchange = () => applyTheme();

export function applyTheme(theme = recall("theme") ?? "auto") {
  keep("theme", theme);
  document.documentElement.dataset.theme = theme === "auto" ? (system.matches ? "dark" : "light") : theme;
}
