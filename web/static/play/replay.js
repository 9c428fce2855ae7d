// A replay that loops, with slow motion and a frame at a time.

import { inMemory, pause } from "../lib/api.js";
import { button, el } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const FRAME = 0.1;
const SLOW = 0.25;

const wanted = new Map();

// Plays it from memory, which earlier replays give back. It tries again while the video is on the page.
export async function load(video, address) {
  for (const it of wanted.keys())
    if (it !== video && !it.isConnected) {
      URL.revokeObjectURL(it.src);
      wanted.delete(it);
    }
  wanted.set(video, address);
  const held = await inMemory(address).catch(() => pause(1000));
  if (wanted.get(video) !== address) URL.revokeObjectURL(held);
  else if (held) {
    URL.revokeObjectURL(video.src);
    video.src = held;
  } else if (video.isConnected) await load(video, address);
}

// In Low Power Mode nothing starts by itself, so the button says Play until the video does play.
export function playButton(video) {
  const toggle = button(t("replay.play"), () => (video.paused ? video.play().catch(() => {}) : video.pause()));
  video.onplay = video.onpause = video.onemptied = () =>
    (toggle.textContent = t(video.paused ? "replay.play" : "replay.stop"));
  return toggle;
}

export function replayer(alert, touched = () => {}, speed = 1) {
  const video = el("video", { className: "evidence", ariaLabel: t("replay") });
  load(video, `/api/replays/${alert.id}.mp4`);
  Object.assign(video, { muted: true, playsInline: true, autoplay: true, loop: true, defaultPlaybackRate: speed });
  if (alert.picture) video.poster = `/api/pictures/${alert.picture}.jpg`;
  const step = (frames) => () => {
    video.pause();
    const last = video.duration - FRAME / 2;
    const time = (Math.floor(video.currentTime / FRAME) + frames + 0.5) * FRAME;
    if (last > 0) video.currentTime = Math.min(Math.max(time, 0), last);
  };
  const slow = button(t("replay.slow"), () => {
    video.playbackRate = video.playbackRate === SLOW ? speed : SLOW;
    slow.ariaPressed = video.playbackRate === SLOW;
    video.play().catch(() => {});
  });
  slow.ariaPressed = false;
  const arrow = (label, key, frames) => button(label, step(frames), "", { ariaLabel: t(key) });
  const controls = [arrow("‹", "replay.back", -1), playButton(video), arrow("›", "replay.on", 1), slow];
  return el("div", { className: "replay" }, video, el("div", { className: "controls", onclick: touched }, controls));
}
